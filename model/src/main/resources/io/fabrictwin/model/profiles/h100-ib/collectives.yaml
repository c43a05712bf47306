cluster.collectives.library: {value: nccl, datasheet: NCCL 2.29}
calibration:
  - sources: ["nccl-h100_ib-five_ops-10x1.txt", "nccl-h100_ib-five_ops-10x8.txt", "nccl-h100_ib-five_ops-1x8.txt", "nccl-h100_wayne-all_gather-1x4.txt", "nccl-h100_wayne-all_reduce-1x4.txt", "nccl-h100_wayne-all_reduce_auto-1x2.txt", "nccl-h100_wayne-all_reduce_nvls-1x2.txt", "nccl-h100_wayne-all_reduce_nvls-1x4.txt"]
    workloads: ["collective"]
    ops: [all-reduce, all-gather, all-to-all, send-recv, reduce-scatter]
    bytes: [1024, 8589934592]
    ranks: [2, 80]
    nodes: [1, 10]
    degrees_of_freedom: 79
    scatter: [{up_to: 16777216, spread: 14.3%}, {up_to: 67108864, spread: 13%}, {up_to: 268435456, spread: 5.76%}, {up_to: 1073741824, spread: 5.92%}, {up_to: 8589934592, spread: 4.34%}]
    shift: 0%
    parameters: {}
    rows: >-
      39d4aad3 917ab691 65453344 93e78878 a6bcf436 8956d642 e972b5b3 24120d2c 2705debc 15ab5393 699c98fb 756d606b
      f5fd4a4a 49f827e3 af8cedd3 9e1f5059 c63a538b b812accc ccbe6806 163dd8ff 7493ed0f 1ed5f5f9 8850c436 2c013ffc
      d5954b13 e8d366f1 ac480ae8 27191d4f 7ea85b66 847ad773 dc6511f9 11286b28 02518f4b 7ff47e80 5ee52101 e5c2fc3f
      2b0e7a25 2fe1981a 001e318c fc11741e fafb3605 be9e3fb7 41abcad1 0ceb76f3 592fc552 df3d8d3b cef5f06c 2274d151
      05c50ce7 38f34e4c 0bdf2143 542311e4 d788d42d a3664aee 83b5a5e6 962ae531 325fd7be fbc2d454 36c21da8 555cf416
      e116e4fb 3dc5582f cebcc3c1 288f1111 b63aec34 369e3470 c784fc2b eb31636a cf262d1e b03463ad 1768e2de 60740b97
      69727aad a281516e 7c882114 4b0e4384 d828e68d e39f3f6b be532ab1
