description: 8 AMD MI300X a node in a full xGMI mesh, each with one 400 Gb/s RoCE v2 NIC.
extends: rccl-costs
cluster:
  gpus_per_node: {value: 8, datasheet: AMD MI300X platform}
  gpu:
    architecture: {value: gfx942, datasheet: AMD MI300X}
    memory: {value: 192GB, datasheet: AMD MI300X}
    memory_rate: {value: 5.3TB/s, datasheet: AMD MI300X}
    flops: {value: 1307TFLOP/s, datasheet: "AMD MI300X, dense bf16"}
    compute_units: {value: 304, datasheet: AMD MI300X}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
  interconnect:
    kind: {value: xgmi, datasheet: AMD MI300X platform}
    latency: {value: 0.5us, assumed: as on mi355x-pollara}
  nic:
    port_rate: {value: 400Gb/s, datasheet: 400G Ethernet}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
    mtu: {value: 4096, datasheet: RoCE v2 with jumbo frames}
    header_bytes: {value: 82, datasheet: "RoCE v2: preamble and gap 20, Ethernet 18, IPv4 20, UDP 8, BTH 12, ICRC 4"}
    wqe_cost: {value: 200ns, assumed: not published}
    latency: {value: 4us, assumed: "a write between GPUs' memories through one Ethernet switch"}
    ack_latency: {value: 3us, assumed: "the way back, without the fetch of a WQE and its payload"}
    send_queue_depth: {value: 512, datasheet: NCCL's max_send_wr}
    max_write: {value: 1GiB, assumed: the usual limit of an RC message}
    delivery: {value: in-order, datasheet: RC queue pairs}
  proxy:
    post_cost: {value: 200ns, assumed: "not published; one ibv_post_send"}
    enqueue_cost: {value: 300ns, assumed: "not published; one descriptor written across PCIe"}
    latency: {value: 0.65us, assumed: "half of what the proxy adds to a GIN round trip on H100 (arXiv 2511.15076)"}
    ring_depth: {value: 256, datasheet: NCCL's GIN proxy on IB}
