calibration:
  - sources: ["nccl-oci_b300-all_reduce-1x8.txt", "nccl-oci_b300-all_reduce-2x8.txt", "nccl-oci_b300-alltoall-1x8.txt", "nccl-oci_b300-alltoall-2x8.txt"]
    workloads: ["collective"]
    ops: [all-reduce, all-to-all]
    bytes: [8589934592, 17179869184]
    ranks: [8, 16]
    nodes: [1, 2]
    degrees_of_freedom: 5
    scatter: [{up_to: 17179869184, spread: 8.86%}]
    shift: 0%
    parameters: {}
    rows: >-
      8b40af07 22122beb 5e902de5 3b261ff4 2cac849b
