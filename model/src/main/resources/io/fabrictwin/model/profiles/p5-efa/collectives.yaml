cluster.collectives.tuner_plugin: {value: aws-p5, datasheet: aws-ofi-nccl}
cluster.collectives.advertised_latency: {value: 75us, datasheet: aws-ofi-nccl on p5}
cluster.collectives.nvls.chunk: {value: 512KiB, datasheet: aws-ofi-nccl on p5}
cluster.collectives.simple.buffer_size: {value: 8MiB, datasheet: "aws-ofi-nccl sets NCCL_BUFFSIZE on p5 and p5en"}
cluster.collectives.p2p.network_chunk: {value: 512KiB, datasheet: "aws-ofi-nccl sets NCCL_P2P_NET_CHUNKSIZE on p5 and p5en"}
cluster.collectives.network_latency: {value: 3.508us, fitted: "published collectives of p5"}
cluster.collectives.simple.flush_latency: {value: 19.83us, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.network_efficiency: {value: 0.9798, fitted: "published collectives of p5"}
cluster.collectives.eager_limit: {value: 8KiB, tuned: "where the times of family p5 step up"}
cluster.collectives.rendezvous_latency: {value: 16.46us, fitted: "published collectives of p5"}
calibration:
  - sources: ["nccl-p5-all_reduce-1x8.txt", "nccl-p5_efa-all_reduce-2x8.txt"]
    workloads: ["collective"]
    ops: [all-reduce]
    bytes: [1024, 8589934592]
    ranks: [8, 16]
    nodes: [1, 2]
    degrees_of_freedom: 18
    scatter: [{up_to: 67108864, spread: 3.94%}, {up_to: 8589934592, spread: 2.02%}]
    shift: 0%
    parameters: {}
    rows: >-
      8c33acc3 a7a6c3ad 4c99e815 30550ffb 300d74e8 27085cd6 b3ae7605 7531ea55 8ff8d354 ae4e52a0 02f2d8b5 c0280396
      91e842e0 deb140cb d9a75c12 129ef098 5905b14e fb1e0514
