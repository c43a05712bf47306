cluster.collectives.simple.flush_latency: {value: 57.58us, fitted: "published collectives of polaris"}
cluster.interconnect.rate: {value: 80GB/s, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.network_efficiency: {value: 0.7553, fitted: "published collectives of polaris"}
cluster.collectives.p2p.network_efficiency: {value: 0.4052, fitted: "published collectives of polaris"}
calibration:
  - sources: ["nccl-polaris_a100-all_gather-2x4.txt", "nccl-polaris_a100-all_reduce-2x4.txt", "nccl-polaris_a100-alltoall-2x4.txt"]
    workloads: ["collective"]
    ops: [all-gather, all-reduce, all-to-all]
    bytes: [1024, 1073741824]
    ranks: [8, 8]
    nodes: [2, 2]
    degrees_of_freedom: 30
    scatter: [{up_to: 67108864, spread: 16.4%}, {up_to: 1073741824, spread: 0.609%}]
    shift: 0%
    parameters: {}
    rows: >-
      92a9263d 10116ced a2ade4be 471db5c4 7cf2c05a 7f770b14 d93a8808 6b5a93f1 1744d7e3 0ae331c0 76093e97 a00c32c6
      9a4c7d9f 6b86a801 11cb8463 17d493f3 3b334d09 e789969a 07ae3b11 28fcbe24 938bc081 b4b91054 fa92a791 97586fe8
      8f7a8638 c1698818 a601fecc 0bccf154 1409cae0 87128ec7
