description: 8 NVIDIA H100 a node on NVSwitch, each with one 400 Gb/s InfiniBand NIC.
extends: nccl-costs
cluster:
  gpus_per_node: {value: 8, datasheet: NVIDIA HGX H100}
  gpu:
    architecture: {value: hopper, datasheet: NVIDIA H100}
    memory: {value: 80GiB, datasheet: NVIDIA H100 SXM}
    memory_rate: {value: 3.35TB/s, datasheet: NVIDIA H100 SXM}
    flops: {value: 989TFLOP/s, datasheet: "NVIDIA H100 SXM, dense bf16"}
    compute_units: {value: 132, datasheet: NVIDIA H100 SXM}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
  interconnect:
    kind: {value: nvswitch, datasheet: NVIDIA HGX H100}
    latency: {value: 0.3us, assumed: "not published; half of NCCL's figure for an LL hop, which is a store and a flag"}
    in_switch_reduction: {value: true, datasheet: third-generation NVSwitch}
  nic:
    family: {value: infiniband, datasheet: NVIDIA ConnectX-7}
    port_rate: {value: 400Gb/s, datasheet: NDR InfiniBand}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
    mtu: {value: 4096, datasheet: InfiniBand}
    header_bytes: {value: 26, datasheet: "InfiniBand: LRH 8, BTH 12, ICRC 4, VCRC 2"}
    wqe_cost: {value: 50ns, assumed: "one queue pair reaches some 20 million messages a second"}
    latency: {value: 3us, assumed: "a write between GPUs' memories through one switch"}
    ack_latency: {value: 2us, assumed: "the way back, without the fetch of a WQE and its payload"}
    send_queue_depth: {value: 512, datasheet: NCCL's max_send_wr}
    max_write: {value: 1GiB, datasheet: mlx5's largest message}
    delivery: {value: in-order, datasheet: RC queue pairs}
  proxy:
    post_cost: {value: 200ns, assumed: "not published; one ibv_post_send"}
    enqueue_cost: {value: 300ns, assumed: "not published; one descriptor written across PCIe"}
    descriptor_cost: {value: 1.25us, fitted: "a block of an H100 that fences and writes 128 bytes to pinned memory (native/gpu-benchmark)"}
    latency: {value: 0.65us, assumed: "half of what the proxy adds to a GIN round trip (arXiv 2511.15076)"}
    ring_depth: {value: 256, datasheet: NCCL's GIN proxy on IB}
