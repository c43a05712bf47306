description: 8 NVIDIA B200 a node on NVSwitch, each with one 400 Gb/s ConnectX-7.
extends: h100-ib
cluster:
  gpu:
    architecture: {value: blackwell, datasheet: NVIDIA HGX B200}
    memory: {value: 180GB, datasheet: NVIDIA HGX B200}
    memory_rate: {value: 7.7TB/s, datasheet: NVIDIA HGX B200}
    flops: {value: 2250TFLOP/s, datasheet: "NVIDIA HGX B200, dense bf16"}
    compute_units: {value: 148, datasheet: NVIDIA HGX B200}
