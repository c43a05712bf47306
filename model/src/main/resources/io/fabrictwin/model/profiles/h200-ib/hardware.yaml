description: 8 NVIDIA H200 a node on NVSwitch, each with one 400 Gb/s ConnectX-7.
extends: h100-ib
cluster:
  gpu:
    memory: {value: 141GB, datasheet: NVIDIA H200 SXM}
    memory_rate: {value: 4.8TB/s, datasheet: NVIDIA H200 SXM}
