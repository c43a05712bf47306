description: 8 AMD MI355X a node in a full xGMI mesh, each with one Pollara 400 NIC on RoCE v2.
extends: rccl-costs
cluster:
  gpus_per_node: {value: 8, datasheet: AMD MI355X platform}
  host:
    cpu: {value: amd, datasheet: "a topology dump of such a node (Ahalperin/amd-dev)"}
  gpu:
    architecture: {value: gfx950, datasheet: AMD MI355X}
    memory: {value: 288GB, datasheet: AMD MI355X}
    memory_rate: {value: 8TB/s, datasheet: AMD MI355X}
    flops: {value: 2500TFLOP/s, datasheet: "AMD MI355X, dense bf16"}
    compute_units: {value: 256, datasheet: AMD MI355X}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
  interconnect:
    kind: {value: xgmi, datasheet: AMD CDNA 4 white paper}
    latency: {value: 0.5us, assumed: "not published; AITER's barrier, one trip and its fences, takes 1.1 to 1.7 us"}
  nic:
    family: {value: ionic, datasheet: AMD Pollara 400}
    pipelines: {value: 2, datasheet: Linux ionic driver}
    port_rate: {value: 400Gb/s, datasheet: AMD Pollara 400}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
    mtu: {value: 4096, datasheet: RoCE v2 with jumbo frames}
    header_bytes: {value: 82, datasheet: "RoCE v2: preamble and gap 20, Ethernet 18, IPv4 20, UDP 8, BTH 12, ICRC 4"}
    send_queue_depth: {value: 512, datasheet: NCCL's max_send_wr}
    max_write: {value: 2GiB, datasheet: rdma-core ionic provider}
    delivery: {value: in-order, datasheet: RC queue pairs}
  proxy:
    ring_depth: {value: 256, datasheet: NCCL's GIN proxy on IB}
