calibration:
  - sources: ["nccl-oci_gb200-all_reduce-16x4.txt", "nccl-oci_gb200-all_reduce-1x4.txt", "nccl-oci_gb200-all_reduce-32x4.txt", "nccl-oci_gb200-all_reduce-48x4.txt", "nccl-oci_gb200-alltoall-1x4.txt", "nccl-oci_gb200-alltoall-2x4.txt"]
    workloads: ["collective"]
    ops: [all-reduce, all-to-all]
    bytes: [4294967296, 17179869184]
    ranks: [4, 192]
    nodes: [1, 48]
    degrees_of_freedom: 12
    scatter: [{up_to: 17179869184, spread: 2.98%}]
    shift: 0%
    parameters: {}
    rows: >-
      f912642d a2f9f89d fcc6be93 1c11c687 2677364f 64703b0c 538a423d 85c76904 9038b1a8 0bc9cfa1 f3c69084 c454e5c8
