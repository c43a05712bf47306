description: NVIDIA GB200 NVL72. A node is a tray of 4 GPUs, 18 trays share NVLink, and each GPU has one 400 Gb/s ConnectX-7.
extends: b200-ib
cluster:
  gpus_per_node: {value: 4, datasheet: NVIDIA GB200 NVL72}
  host:
    cpu: {value: arm, datasheet: NVIDIA Grace}
  gpu:
    memory: {value: 186GB, datasheet: NVIDIA GB200 NVL72}
    memory_rate: {value: 8TB/s, datasheet: NVIDIA GB200 NVL72}
    flops: {value: 2500TFLOP/s, datasheet: "NVIDIA GB200 NVL72, dense bf16"}
    pcie_rate: {value: 223GB/s, datasheet: "five NVLink-C2C links of 44.7 GB/s, as NCCL's topology dump gives them"}
  interconnect:
    nodes_per_domain: {value: 18, datasheet: NVIDIA GB200 NVL72}
