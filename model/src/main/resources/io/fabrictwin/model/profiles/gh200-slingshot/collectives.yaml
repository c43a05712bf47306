cluster.collectives.simple.channel_rate: {value: 25GB/s, fitted: "published collectives of alps, polaris"}
cluster.collectives.network_efficiency: {value: 0.96, fitted: "published collectives of alps"}
cluster.interconnect.rate: {value: 113.6GB/s, fitted: "published collectives of alps"}
cluster.collectives.simple.flush_latency: {value: 18.86us, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.eager_limit: {value: 2KiB, tuned: "where the times of families alps and polaris step up"}
cluster.collectives.ll.proxy_rate: {value: 1.052GB/s, fitted: "published collectives of alps, polaris"}
cluster.collectives.rendezvous_latency: {value: 7.419us, fitted: "published collectives of alps, polaris"}
cluster.collectives.proxy_interval: {value: 8.043us, fitted: "published collectives of alps, polaris"}
cluster.collectives.network_latency: {value: 2.345us, fitted: "published collectives of alps, polaris"}
calibration:
  - sources: ["nccl-alps_gh200-all_reduce-1x4.txt", "nccl-alps_gh200-all_reduce-2x4.txt"]
    workloads: ["collective"]
    ops: [all-reduce]
    bytes: [1024, 1073741824]
    ranks: [4, 8]
    nodes: [1, 2]
    degrees_of_freedom: 20
    scatter: [{up_to: 67108864, spread: 17.8%}, {up_to: 1073741824, spread: 0.721%}]
    shift: 0%
    parameters: {}
    rows: >-
      2959975c 0e90bb3a f5c032ca a628bbb5 b157282d e513c62c 991b959d a37e60ab 5f915373 a9af0820 6f34b348 25023485
      0533a9e3 30f3cdbe 968f18d4 35101232 dd772562 91b63613 a190ecea a1967d16
