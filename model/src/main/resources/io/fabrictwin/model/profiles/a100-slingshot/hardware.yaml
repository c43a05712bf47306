description: 4 NVIDIA A100 a node in an NVLink mesh, sharing two 200 Gb/s Slingshot-11 NICs, as on Polaris.
extends: gh200-slingshot
cluster:
  gpus_per_nic: {value: 2, datasheet: "Polaris: two NICs for four GPUs"}
  host:
    cpu: {value: amd, datasheet: "Polaris: AMD EPYC Milan"}
  nic:
    attachment: {value: cpu, datasheet: "Polaris: the NICs hang from the CPU"}
  gpu:
    architecture: {value: ampere, datasheet: NVIDIA A100}
    memory: {value: 40GiB, datasheet: NVIDIA A100 SXM 40GB}
    memory_rate: {value: 1.555TB/s, datasheet: NVIDIA A100 SXM 40GB}
    flops: {value: 312TFLOP/s, datasheet: "NVIDIA A100, dense bf16"}
    compute_units: {value: 108, datasheet: NVIDIA A100}
    pcie_rate: {value: 28GB/s, assumed: "PCIe Gen4 x16 is 31.5 GB/s, less packet headers"}
  interconnect:
    kind: {value: mesh, datasheet: "NVIDIA HGX A100 4-GPU: four NVLinks for each pair"}
