cluster:
  collectives:
    library: {value: rccl, datasheet: RCCL 2.27}
    channels:
      one_node: {value: [8, 8, 16, 24, 40, 60, 84, 112], datasheet: "RCCL's logs on family B for 2, 4 and 8 GPUs; the others lie between"}
      multi_node: {value: [8, 8, 24, 32, 40, 48, 56, 64], datasheet: "RCCL's logs on family B for 1, 2, 4 and 8 GPUs; the others lie between"}
    launch_cost: {value: 10.212us, fitted: "one-node all-reduce up to 16 MiB, families A (prasad-nair-amd/alibaba) and B (Ahalperin/amd-dev)"}
    network_latency: {value: 659.02ns, fitted: "two-node all-reduce, family A (prasad-nair-amd/alibaba)"}
    last_pass: {value: 0.35, tuned: "so that two logs agree: below a quarter, 64 channels at family B's rate could not fill family A's NICs"}
    ll:
      channel_rate: {value: 4.2601GB/s, fitted: "two-node all-reduce, family A (prasad-nair-amd/alibaba)"}
      step_cost: {value: 1.1346us, fitted: "one-node all-reduce up to 16 MiB, families A (prasad-nair-amd/alibaba) and B (Ahalperin/amd-dev)"}
      hop_cost: {value: 0.4us, assumed: "RCCL's tuning constant for a tree's hop, less the link's latency"}
    ll128:
      channel_rate: {value: 7GB/s, assumed: "the logs show only that it is no less than the links allow"}
      step_cost: {value: 1.2us, assumed: "about as under LL, as in RCCL's tuning constants"}
      hop_cost: {value: 0.4us, assumed: "RCCL's tuning constant for a tree's hop, less the link's latency"}
    simple:
      channel_rate: {value: 6.4095GB/s, fitted: "two ranks' all-reduce from 256 MiB, family B (Ahalperin/amd-dev)"}
      step_cost: {value: 1.1396us, fitted: "one-node all-reduce up to 16 MiB, families A (prasad-nair-amd/alibaba) and B (Ahalperin/amd-dev)"}
      flush_latency: {value: 10us, tuned: "family B's 2x1 all-reduce loses about this much a hop when it leaves LL"}
    p2p:
      local_channels: {value: 8, datasheet: "RCCL's source: 4 for each xGMI link, doubled in one node"}
      network_channels: {value: 2, datasheet: RCCL's source}
      channel_rate: {value: 6.5395GB/s, fitted: "one-node all-to-all from 32 MiB, family A (prasad-nair-amd/alibaba)"}
      network_channel_rate: {value: 6.3GB/s, assumed: "about as inside a node; no log covers it"}
      network_efficiency: {value: 0.9, assumed: as on h100-ib}
      peer_cost: {value: 2.4741us, fitted: "one-node all-to-all up to 4 MiB, family A (prasad-nair-amd/alibaba)"}
calibration:
  - sources: ["rccl-mi355x_pollara_a-all_reduce-1x8.txt", "rccl-mi355x_pollara_b-all_reduce-1x2.txt"]
    workloads: ["collective"]
    bytes: [4, 16777216]
    ranks: [2, 8]
    nodes: [1, 1]
    degrees_of_freedom: 43
    scatter: [{up_to: 128, spread: 14%}, {up_to: 8192, spread: 5.97%}, {up_to: 16777216, spread: 10.2%}]
    shift: 6.47%
    parameters:
      cluster.collectives.launch_cost: {value: 10.212us, low: 9.3144us, high: 11.11us, slower: 10.657us}
      cluster.collectives.ll.step_cost: {value: 1.1346us, low: 973.28ns, high: 1.296us, slower: 1.2146us}
      cluster.collectives.simple.step_cost: {value: 1.1396us, low: 839.09ns, high: 1.4401us, slower: 1.2886us}
    rows: >-
      6ad8ab85 713139d4 e454a9d3 3d48a26d 88fbb4bd a943f04c ad794b1c f572b3cc ea7579b0 19e0b339 e78e149b 9c8c763a
      c938aadc 77b10a2a a806c910 f53aabb6 ddcead1a 44357d3e 7a36c6e2 65432c9e 6595a01b 71e7adad ffbf589a 875c62cb
      dc12d257 0aa64577 0ee86460 bc0efed2 5a5db3fc 9f08ce8f 1265d815 cb87a87e 7d5513db 2bbb3563 53977ef5 422b1256
      e698b334 fb863ed5 61f499fa 6e18d7ac b8300c80 91d4eb17 e87a5035 fe97e523 019cffaa 92ea33aa
  - sources: ["rccl-mi355x_pollara_b-all_reduce-1x2.txt"]
    workloads: ["collective"]
    bytes: [268435456, 8589934592]
    ranks: [2, 2]
    nodes: [1, 1]
    degrees_of_freedom: 5
    scatter: [{up_to: 8589934592, spread: 0.574%}]
    shift: 0.235%
    parameters:
      cluster.collectives.simple.channel_rate: {value: 6.4095GB/s, low: 6.371GB/s, high: 6.4485GB/s, slower: 6.3945GB/s}
    rows: >-
      aa053d16 4d07def5 167fd152 5b73e736 2ff3bd81 97992cdd
  - sources: ["rccl-mi355x_pollara_a-all_reduce-1x8.txt"]
    workloads: ["collective"]
    bytes: [33554432, 1073741824]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 5
    scatter: [{up_to: 1073741824, spread: 1.31%}]
    shift: 0.567%
    parameters:
      cluster.interconnect.rate: {value: 57.735GB/s, low: 56.896GB/s, high: 58.599GB/s, slower: 57.406GB/s}
    rows: >-
      07596d9e 1ec37735 3c940150 c3d0267c d8f85989 03225ebf
  - sources: ["rccl-mi355x_pollara_a-alltoall-1x8.txt"]
    workloads: ["collective"]
    bytes: [128, 4194304]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 15
    scatter: [{up_to: 4194304, spread: 9.61%}]
    shift: 2.56%
    parameters:
      cluster.collectives.p2p.peer_cost: {value: 2.4741us, low: 2.2631us, high: 2.6851us, slower: 2.5731us}
    rows: >-
      2bd01877 87ddf50f 80f0d5f3 3f458949 c5f794fe 24f619de 0a4476b2 c7e322ee e0846b8f 6fbe5f88 62924e3e ae80ee8f
      450c8ec9 db793109 f16cc158 b8dd77f7
  - sources: ["rccl-mi355x_pollara_a-alltoall-1x8.txt"]
    workloads: ["collective"]
    bytes: [33554432, 134217728]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 2
    scatter: [{up_to: 134217728, spread: 6.82%}]
    shift: 4.24%
    parameters:
      cluster.collectives.p2p.channel_rate: {value: 6.5395GB/s, low: 5.431GB/s, high: unlimited, slower: 6.2434GB/s}
    rows: >-
      bfbbf13c d8888822 e9a7bcc1
  - sources: ["rccl-mi355x_pollara_a-all_reduce-2x8.txt"]
    workloads: ["collective"]
    bytes: [16, 17179869184]
    ranks: [16, 16]
    nodes: [2, 2]
    degrees_of_freedom: 29
    scatter: [{up_to: 8192, spread: 3.15%}, {up_to: 8388608, spread: 7.28%}, {up_to: 17179869184, spread: 5.25%}]
    shift: 4.45%
    parameters:
      cluster.collectives.network_latency: {value: 659.02ns, low: 0ns, high: 1.4648us, slower: 1.053us}
      cluster.collectives.ll.channel_rate: {value: 4.2601GB/s, low: 3.3652GB/s, high: 5.8033GB/s, slower: 3.7699GB/s}
    rows: >-
      d272ed29 13f75f1e 35d57d68 36141993 63fe7971 70f7fa48 28a2d502 c5aa4dc6 5368730c 265621b2 132a6d53 b3da211f
      be84f794 bce5d801 86c0ad03 8081b2f8 7e49a97b cb6612f0 2a026efd 2a45043c 9e196dd9 85874ecc 70333cab d03ad8fb
      d8c8f84e cfea0925 b5118a45 71ec3bd7 fedf8efe 0506c89c 0f943d52
