cluster:
  interconnect:
    rate: {value: 356.1GB/s, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
  collectives:
    library: {value: nccl, datasheet: "NCCL 2.29, with aws-ofi-nccl"}
    tuner_plugin: {value: aws-p5, datasheet: aws-ofi-nccl}
    advertised_latency: {value: 75us, datasheet: aws-ofi-nccl on p5}
    launch_cost: {value: 6.9953us, fitted: "one-node all-reduce up to 1 MiB on a p5's H100s (awslabs/awsome-distributed-ai)"}
    network_latency: {value: 6.5975us, fitted: "two-node all-reduce up to 1 MiB (aws-samples/awsome-distributed-training)"}
    last_pass: {value: 0.35, tuned: "on MI355X logs, as in mi355x-pollara"}
    ll:
      channel_rate: {value: 14.384GB/s, fitted: "one-node all-reduce up to 1 MiB on a p5's H100s (awslabs/awsome-distributed-ai)"}
      step_cost: {value: 0.3us, assumed: "NCCL's tuning constant for a ring's hop, less the link's latency"}
      hop_cost: {value: 0.3us, assumed: "NCCL's tuning constant for a tree's hop, less the link's latency"}
    ll128:
      channel_rate: {value: 18.35GB/s, datasheet: "NCCL's tuning constant for Hopper: 36.7 GB/s for two channels"}
      step_cost: {value: 1.6us, assumed: "NCCL's tuning constant for a ring's hop, less the link's latency"}
      hop_cost: {value: 0.95us, assumed: "NCCL's tuning constant for a tree's hop, less the link's latency"}
    simple:
      buffer_size: {value: 8MiB, datasheet: "aws-ofi-nccl sets NCCL_BUFFSIZE on p5 and p5en"}
      channel_rate: {value: 25GB/s, assumed: "NCCL lays its rings out for 24 GB/s a channel"}
      step_cost: {value: 3.3437us, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
      flush_latency: {value: 63.521us, fitted: "two-node all-reduce from 32 MiB (aws-samples/awsome-distributed-training)"}
    nvls:
      chunk: {value: 512KiB, datasheet: aws-ofi-nccl on p5}
      efficiency: {value: 0.88, assumed: "as on h100-ib; here the channels bind about as soon"}
      channel_rate: {value: 17.694GB/s, fitted: "one-node all-reduce from 2 MiB (awslabs/awsome-distributed-ai)"}
      tree_channel_rate: {value: 16.589GB/s, fitted: "two-node all-reduce from 32 MiB (aws-samples/awsome-distributed-training)"}
      sync_cost: {value: 7.8662us, fitted: "one-node all-reduce from 2 MiB (awslabs/awsome-distributed-ai)"}
    p2p:
      network_chunk: {value: 512KiB, datasheet: "aws-ofi-nccl sets NCCL_P2P_NET_CHUNKSIZE on p5 and p5en"}
      local_channels: {value: 32, datasheet: "NCCL's source: two for each NVLink, up to all the channels"}
      network_channels: {value: 4, datasheet: "NCCL's source: enough for the NIC's rate at 14 GB/s each"}
      channel_rate: {value: 20.222GB/s, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
      network_channel_rate: {value: 14GB/s, datasheet: NCCL_P2P_PER_CHANNEL_NET_BW's default}
      peer_cost: {value: 5.1352us, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
calibration:
  - sources: ["nccl-p5-all_reduce-1x8.txt"]
    workloads: ["collective"]
    bytes: [8, 1048576]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 15
    scatter: [{up_to: 1048576, spread: 12%}]
    shift: 6.29%
    parameters:
      cluster.collectives.launch_cost: {value: 6.9953us, low: 6.1644us, high: 7.8261us, slower: 7.3851us}
      cluster.collectives.ll.channel_rate: {value: 14.384GB/s, low: 9.8759GB/s, high: 26.461GB/s, slower: 11.847GB/s}
    rows: >-
      5e218fe8 0229eb0d 77bd2684 16ade3ed 785b2839 406bc1f4 87325734 8c33acc3 23fa2627 fba8cdb4 1c31501f c849b67e
      82fee81d a7a6c3ad 8bbc9237 bfd57507 4c99e815 3e686814
  - sources: ["nccl-h100_ib-five_ops-1x8.txt"]
    workloads: ["collective"]
    bytes: [33554432, 17179869184]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 36
    scatter: [{up_to: 134217728, spread: 4.26%}, {up_to: 1073741824, spread: 5.04%}, {up_to: 17179869184, spread: 2.71%}]
    shift: 3.83%
    parameters:
      cluster.interconnect.rate: {value: 356.1GB/s, low: 350GB/s, high: 362.42GB/s, slower: 353.07GB/s}
      cluster.collectives.simple.step_cost: {value: 3.3437us, low: 2.4927us, high: 4.1947us, slower: 3.7633us}
      cluster.collectives.p2p.channel_rate: {value: 20.222GB/s, low: 19.419GB/s, high: 21.094GB/s, slower: 19.818GB/s}
      cluster.collectives.p2p.peer_cost: {value: 5.1352us, low: 4.0181us, high: 6.2522us, slower: 5.686us}
    rows: >-
      3aee45a9 2b0e7a25 c6422aa3 2fe1981a f569385a 001e318c fb7d8e1a 84262e0e fc11741e 994d8587 e5962d5d fafb3605
      7fd7a605 be9e3fb7 7da76fa7 41abcad1 1b521d96 8fd6dc7c 0ceb76f3 1998d3e5 f2a5526e 592fc552 c90b71e1 df3d8d3b
      23aaa3fc cef5f06c 30e50301 cd308036 2274d151 4ba4611c d1593b87 05c50ce7 7c788fde 38f34e4c f053f160 0bdf2143
      186b9fc6 0805d30d 542311e4 0e66c77c
  - sources: ["nccl-p5-all_reduce-1x8.txt"]
    workloads: ["collective"]
    bytes: [2097152, 17179869184]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 12
    scatter: [{up_to: 17179869184, spread: 3.33%}]
    shift: 2.8%
    parameters:
      cluster.collectives.nvls.channel_rate: {value: 17.694GB/s, low: 17.222GB/s, high: 18.192GB/s, slower: 17.474GB/s}
      cluster.collectives.nvls.sync_cost: {value: 7.8662us, low: 6.665us, high: 9.0675us, slower: 8.4176us}
    rows: >-
      8ae87268 30550ffb 78964005 300d74e8 61241ebf 27085cd6 116b5178 b3ae7605 e263477d 7531ea55 2e910e4c 8dd2fa76
      8ff8d354 abe4ed48
  - sources: ["nccl-p5_efa-all_reduce-2x8.txt"]
    workloads: ["collective"]
    bytes: [8, 1048576]
    ranks: [16, 16]
    nodes: [2, 2]
    degrees_of_freedom: 17
    scatter: [{up_to: 1048576, spread: 16.1%}]
    shift: 4.11%
    parameters:
      cluster.collectives.network_latency: {value: 6.5975us, low: 3.1901us, high: 10.005us, slower: 8.2126us}
    rows: >-
      19a224d1 1a5c7f08 3109c510 1c315898 8a63303e 21cdf4b7 a4782d13 ae4e52a0 47b481d4 41b900a2 5744754d a5cdc496
      e333f753 02f2d8b5 f6cb4364 32c4d060 c0280396 acd0cd00
  - sources: ["nccl-p5_efa-all_reduce-2x8.txt"]
    workloads: ["collective"]
    bytes: [33554432, 17179869184]
    ranks: [16, 16]
    nodes: [2, 2]
    degrees_of_freedom: 8
    scatter: [{up_to: 17179869184, spread: 1.94%}]
    shift: 1.94%
    parameters:
      cluster.collectives.nvls.tree_channel_rate: {value: 16.589GB/s, low: 16.294GB/s, high: 16.894GB/s, slower: 16.459GB/s}
      cluster.collectives.simple.flush_latency: {value: 63.521us, low: 55.51us, high: 71.531us, slower: 66.994us}
    rows: >-
      b0bc2b0a d9a75c12 9d72ef1c 129ef098 7b4b87a1 5905b14e 43b06be5 b509a5ed fb1e0514 7b803a6f
