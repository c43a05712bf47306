description: AWS p5.48xlarge. 8 NVIDIA H100 a node on NVSwitch, each with four 100 Gb/s EFA devices.
extends: nccl-costs
cluster:
  gpus_per_node: {value: 8, datasheet: AWS EC2 P5 instance specifications}
  nics_per_gpu: {value: 4, datasheet: "AWS EC2 P5: 32 EFA devices for 8 GPUs"}
  host:
    cpu: {value: amd, datasheet: "AWS EC2 P5: third-generation AMD EPYC"}
  gpu:
    architecture: {value: hopper, datasheet: NVIDIA H100}
    memory: {value: 80GiB, datasheet: NVIDIA H100 SXM}
    memory_rate: {value: 3.35TB/s, datasheet: NVIDIA H100 SXM}
    flops: {value: 989TFLOP/s, datasheet: "NVIDIA H100 SXM, dense bf16"}
    compute_units: {value: 132, datasheet: NVIDIA H100 SXM}
    pcie_rate: {value: 56GB/s, assumed: "PCIe Gen5 x16 is 63 GB/s, less packet headers"}
  interconnect:
    kind: {value: nvswitch, datasheet: AWS EC2 P5 instance specifications}
    latency: {value: 0.3us, assumed: "not published; half of NCCL's figure for an LL hop, which is a store and a flag"}
    in_switch_reduction: {value: true, datasheet: third-generation NVSwitch}
  nic:
    family: {value: efa, datasheet: AWS EC2 P5 instance specifications}
    port_rate: {value: 100Gb/s, datasheet: "AWS EC2 P5: 3,200 Gb/s over 32 EFA devices"}
    mtu: {value: 8KiB, assumed: SRD in jumbo frames}
    header_bytes: {value: 128, assumed: "SRD's framing is not published"}
    send_queue_depth: {value: 4096, datasheet: "NCCL, gin_efa_gda.h"}
    max_write: {value: 1GiB, datasheet: "NCCL, gin_efa_gda.h"}
    delivery: {value: any-order, datasheet: "amzn-drivers, SRD.txt"}
  proxy:
    post_cost: {value: 500ns, assumed: "not published; one libfabric call"}
    enqueue_cost: {value: 300ns, assumed: "not published; one descriptor written across PCIe"}
    descriptor_cost: {value: 1.25us, fitted: "a block of an H100 that fences and writes 128 bytes to pinned memory (native/gpu-benchmark)"}
    latency: {value: 0.65us, assumed: "half of what a proxy adds to a round trip on InfiniBand (arXiv 2511.15076)"}
    ring_depth: {value: 256, assumed: as on InfiniBand}
