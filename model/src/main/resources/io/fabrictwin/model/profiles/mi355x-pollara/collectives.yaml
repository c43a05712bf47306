cluster.collectives.network_efficiency: {value: 1, tuned: "the rings of family mi355x-a reach the rate of the port"}
cluster.collectives.p2p.network_efficiency: {value: 0.5655, fitted: "published collectives of mi355x-b"}
cluster.interconnect.rate: {value: 58.2GB/s, fitted: "published collectives of mi355x-a, mi355x-b"}
cluster.collectives.channels.one_node: {value: [8, 8, 16, 24, 40, 60, 84, 112], datasheet: "RCCL's logs on family mi355x-b for 2, 4 and 8 GPUs; the others lie between"}
calibration:
  - sources: ["rccl-mi355x_pollara_a-all_reduce-1x8.txt", "rccl-mi355x_pollara_a-all_reduce-2x8.txt", "rccl-mi355x_pollara_a-alltoall-1x8.txt", "nccl-mi355x_pollara_b-all_reduce-2x2.txt", "nccl-mi355x_pollara_b-alltoall-1x2.txt", "nccl-mi355x_pollara_b-alltoall-1x8.txt", "nccl-mi355x_pollara_b-alltoall-2x1.txt", "nccl-mi355x_pollara_b-alltoall-2x4.txt", "rccl-mi355x_pollara_b-all_reduce-1x2.txt", "rccl-mi355x_pollara_b-all_reduce-1x8.txt", "rccl-mi355x_pollara_b-all_reduce-2x1.txt", "rccl-mi355x_pollara_b-all_reduce-2x8.txt"]
    workloads: ["collective"]
    ops: [all-reduce, all-to-all]
    bytes: [1024, 8589934592]
    ranks: [2, 16]
    nodes: [1, 2]
    degrees_of_freedom: 60
    scatter: [{up_to: 524288, spread: 7.99%}, {up_to: 67108864, spread: 12.6%}, {up_to: 268435456, spread: 13.5%}, {up_to: 1073741824, spread: 5.8%}, {up_to: 8589934592, spread: 9.03%}]
    shift: 0%
    parameters: {}
    rows: >-
      ea7579b0 a806c910 44357d3e 6595a01b ffbf589a 1ec37735 c3d0267c 03225ebf 28a2d502 be84f794 8081b2f8 2a026efd
      9e196dd9 70333cab d8c8f84e b5118a45 0506c89c 3f458949 6fbe5f88 450c8ec9 b8dd77f7 c37a7ddb d8888822 9b190c48
      35dffa93 f0652963 e7ffc2d4 4e22d7b0 9999b6ab b250ba09 0d5fd761 df12ef85 99d3a46d 378075f0 b96a7cdd 92368535
      15da9626 eccb186a dcc14fd2 cb87a87e fb863ed5 b8300c80 fe97e523 92ea33aa 25a1b242 aa053d16 167fd152 97992cdd
      ec5a1b52 d3c2adee 047aa22c 5b24ac59 6807da32 07f86bc0 dcfb828c 791b905b 78b64be9 7f0e083c 1686f23f d92c225b
