calibration:
  - sources: ["nccl-gcp_a3ultra_h200-all_gather-2x8.txt"]
    workloads: ["collective"]
    ops: [all-gather]
    bytes: [1024, 8589934592]
    ranks: [16, 16]
    nodes: [2, 2]
    degrees_of_freedom: 9
    scatter: [{up_to: 67108864, spread: 10.6%}, {up_to: 8589934592, spread: 3.17%}]
    shift: 0%
    parameters: {}
    rows: >-
      b0bbc395 afe34a80 5868c1b7 cb9ec79f 4d5cb0fe b9ea169f aee963de 82a3b91e f602bcf3
