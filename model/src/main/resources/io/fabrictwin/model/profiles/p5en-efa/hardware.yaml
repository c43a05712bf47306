# AWS p5en.48xlarge: 8 H200 on NVSwitch, with two 200 Gb/s EFA devices for each GPU.
# Nothing here is fitted: we know of no published timings of GPU-direct puts on this instance.
extends: p5-efa
cluster:
  gpus_per_node: {value: 8, datasheet: "AWS EC2 P5en instance specifications"}
  nics_per_gpu: {value: 2, datasheet: "AWS EC2 P5en: 16 EFA devices for 8 GPUs"}
  gpu:
    architecture: {value: hopper, datasheet: NVIDIA H200}
    memory: {value: 141GB, datasheet: "NVIDIA H200 datasheet"}
    memory_rate: {value: 4800GB/s, datasheet: "NVIDIA H200 datasheet"}
    flops: {value: 989TFLOP/s, datasheet: "NVIDIA H200 SXM, dense bf16"}
    compute_units: {value: 132, datasheet: NVIDIA H200 SXM}
    pcie_rate: {value: 55GB/s, assumed: "PCIe Gen5 x16, less its packets' headers"}
    post_cost: {value: 1.42us, assumed: "as measured on an H100 for a WQE and its fence in host memory; EFA's queue is in its BAR"}
    doorbell_cost: {value: 1.31us, assumed: "as measured on an H100 for a doorbell and its fence in host memory; EFA's is in its BAR"}
  interconnect:
    kind: {value: nvswitch, datasheet: "AWS EC2 P5en instance specifications"}
    latency: {value: 700ns, assumed: "not published; near NCCL's tuning constant for an NVLink hop"}
    in_switch_reduction: {value: true, datasheet: "third-generation NVSwitch"}
  nic:
    family: {value: efa, datasheet: "AWS EC2 P5en instance specifications"}
    port_rate: {value: 200Gb/s, datasheet: "AWS EC2 P5en: 3,200 Gb/s over 16 EFA devices"}
    pipeline_rate: {value: unlimited, assumed: "not published; the port binds"}
    mtu: {value: 8KiB, assumed: "SRD in jumbo frames"}
    header_bytes: {value: 128, assumed: "SRD's framing is not published"}
    wqe_cost: {value: 250ns, assumed: "the message rate is not published"}
    latency: {value: 10us, assumed: "not published; EFA's first generation was quoted at 15.5 us, and AWS claims a third less"}
    ack_latency: {value: 8us, assumed: "the way back, without the fetch of a WQE and its payload"}
    send_queue_depth: {value: 4096, datasheet: "NCCL, gin_efa_gda.h"}
    max_batch: {value: 16, assumed: "the device's value is not published; 16 is the example in the EFA driver"}
    max_write: {value: 1GiB, datasheet: "NCCL, gin_efa_gda.h"}
    delivery: {value: any-order, datasheet: "amzn-drivers, SRD.txt"}
  proxy:
    post_cost: {value: 500ns, assumed: "not published; one libfabric call"}
    enqueue_cost: {value: 300ns, assumed: "not published; one descriptor written across PCIe"}
    descriptor_cost: {value: 1.25us, fitted: "a block of an H100 that fences and writes 128 bytes to pinned memory (native/gpu-benchmark)"}
    latency: {value: 650ns, assumed: "half of what a proxy adds to a round trip on InfiniBand (arXiv 2511.15076)"}
    ring_depth: {value: 256, assumed: "as on InfiniBand"}
