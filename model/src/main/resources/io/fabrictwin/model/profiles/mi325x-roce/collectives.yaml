calibration:
  - sources: ["nccl-mi325x_aac11-all_reduce-1x8.txt", "nccl-mi325x_aac11-all_reduce-2x8.txt"]
    workloads: ["collective"]
    ops: [all-reduce]
    bytes: [4294967296, 17179869184]
    ranks: [8, 16]
    nodes: [1, 2]
    degrees_of_freedom: 6
    scatter: [{up_to: 17179869184, spread: 0.555%}]
    shift: 0%
    parameters: {}
    rows: >-
      a1c47aa1 eb906c47 3f1cf638 e765480f 72d0c200 2e1dcc9f
