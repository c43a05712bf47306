cluster:
  interconnect:
    rate: {value: 356.03GB/s, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
  collectives:
    library: {value: nccl, datasheet: NCCL 2.29}
    launch_cost: {value: 7.5339us, fitted: "one-node all-reduce up to 1 MiB on a p5's H100s (awslabs/awsome-distributed-ai)"}
    network_latency: {value: 2us, assumed: "with the NIC's latency, near NCCL's tuning constant for a tree's hop under LL"}
    network_efficiency: {value: 0.96098, fitted: "ten nodes of one GPU, without send-recv (xxrjun/nccl-tests-cluster)"}
    last_pass: {value: 0.35, tuned: "on MI355X logs, as in mi355x-pollara"}
    ll:
      channel_rate: {value: 17.102GB/s, fitted: "one-node all-reduce up to 1 MiB on a p5's H100s (awslabs/awsome-distributed-ai)"}
      step_cost: {value: 0.3us, assumed: "NCCL's tuning constant for a ring's hop, less the link's latency"}
      hop_cost: {value: 0.3us, assumed: "NCCL's tuning constant for a tree's hop, less the link's latency"}
    ll128:
      channel_rate: {value: 18.35GB/s, datasheet: "NCCL's tuning constant for Hopper: 36.7 GB/s for two channels"}
      step_cost: {value: 1.6us, assumed: "NCCL's tuning constant for a ring's hop, less the link's latency"}
      hop_cost: {value: 0.95us, assumed: "NCCL's tuning constant for a tree's hop, less the link's latency"}
    simple:
      channel_rate: {value: 25GB/s, assumed: "NCCL lays its rings out for 24 GB/s a channel"}
      step_cost: {value: 3.2712us, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
      flush_latency: {value: 15.045us, fitted: "ten nodes of one GPU, without send-recv (xxrjun/nccl-tests-cluster)"}
    nvls:
      efficiency: {value: 0.88156, fitted: "one-node all-reduce (xxrjun/nccl-tests-cluster)"}
      channel_rate: {value: 18.533GB/s, fitted: "one-node all-reduce (xxrjun/nccl-tests-cluster)"}
      tree_channel_rate: {value: 16.6GB/s, assumed: as on p5-efa}
      sync_cost: {value: 6.9203us, fitted: "one-node all-reduce (xxrjun/nccl-tests-cluster)"}
    p2p:
      local_channels: {value: 32, datasheet: "NCCL's source: two for each NVLink, up to all the channels"}
      network_channels: {value: 4, datasheet: "NCCL's source: enough for the NIC's rate at 14 GB/s each"}
      channel_rate: {value: 20.236GB/s, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
      network_channel_rate: {value: 14GB/s, datasheet: NCCL_P2P_PER_CHANNEL_NET_BW's default}
      network_efficiency: {value: 0.89683, fitted: "ten nodes of one GPU, without send-recv (xxrjun/nccl-tests-cluster)"}
      peer_cost: {value: 5.0642us, fitted: "one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)"}
calibration:
  - sources: ["nccl-p5-all_reduce-1x8.txt"]
    workloads: ["collective"]
    bytes: [8, 1048576]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 13
    scatter: [{up_to: 1048576, spread: 11.8%}]
    shift: 3.65%
    parameters:
      cluster.collectives.launch_cost: {value: 7.5339us, low: 7.0202us, high: 8.0476us, slower: 7.7717us}
      cluster.collectives.ll.channel_rate: {value: 17.102GB/s, low: 13.127GB/s, high: 24.529GB/s, slower: 14.999GB/s}
    rows: >-
      5e218fe8 0229eb0d 77bd2684 16ade3ed 785b2839 406bc1f4 87325734 8c33acc3 23fa2627 fba8cdb4 1c31501f c849b67e
      82fee81d a7a6c3ad 8bbc9237 bfd57507 4c99e815 3e686814
  - sources: ["nccl-h100_ib-five_ops-1x8.txt"]
    workloads: ["collective"]
    bytes: [33554432, 17179869184]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 36
    scatter: [{up_to: 134217728, spread: 4.25%}, {up_to: 1073741824, spread: 5.02%}, {up_to: 17179869184, spread: 2.7%}]
    shift: 3.83%
    parameters:
      cluster.interconnect.rate: {value: 356.03GB/s, low: 349.95GB/s, high: 362.33GB/s, slower: 353GB/s}
      cluster.collectives.simple.step_cost: {value: 3.2712us, low: 2.4215us, high: 4.1208us, slower: 3.6901us}
      cluster.collectives.p2p.channel_rate: {value: 20.236GB/s, low: 19.434GB/s, high: 21.107GB/s, slower: 19.833GB/s}
      cluster.collectives.p2p.peer_cost: {value: 5.0642us, low: 3.9493us, high: 6.1791us, slower: 5.6139us}
    rows: >-
      3aee45a9 2b0e7a25 c6422aa3 2fe1981a f569385a 001e318c fb7d8e1a 84262e0e fc11741e 994d8587 e5962d5d fafb3605
      7fd7a605 be9e3fb7 7da76fa7 41abcad1 1b521d96 8fd6dc7c 0ceb76f3 1998d3e5 f2a5526e 592fc552 c90b71e1 df3d8d3b
      23aaa3fc cef5f06c 30e50301 cd308036 2274d151 4ba4611c d1593b87 05c50ce7 7c788fde 38f34e4c f053f160 0bdf2143
      186b9fc6 0805d30d 542311e4 0e66c77c
  - sources: ["nccl-h100_ib-five_ops-1x8.txt"]
    workloads: ["collective"]
    bytes: [33554432, 17179869184]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 7
    scatter: [{up_to: 17179869184, spread: 0.575%}]
    shift: 1.03%
    parameters:
      cluster.collectives.nvls.efficiency: {value: 0.88156, low: 0.87304, high: 1, slower: 0.87794}
      cluster.collectives.nvls.channel_rate: {value: 18.533GB/s, low: 18.329GB/s, high: 18.742GB/s, slower: 18.446GB/s}
      cluster.collectives.nvls.sync_cost: {value: 6.9203us, low: 5.3843us, high: 8.4562us, slower: 7.5698us}
    rows: >-
      fd5e24db 02518f4b 846c118e 7ff47e80 7f6dd484 5ee52101 dfb40003 9007c889 e5c2fc3f 9ae6526d
  - sources: ["nccl-h100_ib-five_ops-10x1.txt"]
    workloads: ["collective"]
    bytes: [33554400, 17179869184]
    ranks: [10, 10]
    nodes: [10, 10]
    degrees_of_freedom: 37
    scatter: [{up_to: 134217600, spread: 3.3%}, {up_to: 1073741760, spread: 1.29%}, {up_to: 17179869184, spread: 1.51%}]
    shift: 2.27%
    parameters:
      cluster.collectives.network_efficiency: {value: 0.96098, low: 0.95329, high: 0.9688, slower: 0.95717}
      cluster.collectives.p2p.network_efficiency: {value: 0.89683, low: 0.88457, high: 0.90943, slower: 0.89074}
      cluster.collectives.simple.flush_latency: {value: 15.045us, low: 11.637us, high: 18.452us, slower: 16.727us}
    rows: >-
      7a8b16d4 39d4aad3 a77c1608 917ab691 3d3e8b41 65453344 da3f85e6 d41363f1 93e78878 e265f30a 88b82bca a6bcf436
      2f95e790 8956d642 ed68aa9d e972b5b3 caea6ba9 10d78956 24120d2c d74e681e 69357b0a 06a4a3e1 3ace5a5f f72a2704
      b566bbb2 e73af9e8 965b5389 7d094c01 d0684960 742203ad fae37803 2705debc 3ea76a8a 15ab5393 722e2dfa 699c98fb
      b3b50535 ef54f52a 756d606b edbfc322
