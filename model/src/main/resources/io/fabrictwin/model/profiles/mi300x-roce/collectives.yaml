cluster.interconnect.rate: {value: 45.33GB/s, fitted: "published collectives of mi300x, mi325x"}
calibration:
  - sources: ["nccl-mi300x_aac10-all_reduce-2x8.txt", "nccl-mi300x_aac8-all_reduce-1x8.txt"]
    workloads: ["collective"]
    ops: [all-reduce]
    bytes: [1024, 8589934592]
    ranks: [8, 16]
    nodes: [1, 2]
    degrees_of_freedom: 12
    scatter: [{up_to: 67108864, spread: 24.8%}, {up_to: 8589934592, spread: 5.42%}]
    shift: 0%
    parameters: {}
    rows: >-
      2ddff825 6b3f4688 b6abdcfb 8eb6fa6a 6e4c35d9 151126ae f6222823 646200c3 b3941ec5 6287e52e 1f499ca3 1e10ca87
