description: 8 AMD MI325X a node in a full xGMI mesh, each with one 400 Gb/s RoCE v2 NIC.
extends: mi300x-roce
cluster:
  gpu:
    memory: {value: 256GB, datasheet: AMD MI325X}
    memory_rate: {value: 6TB/s, datasheet: AMD MI325X}
