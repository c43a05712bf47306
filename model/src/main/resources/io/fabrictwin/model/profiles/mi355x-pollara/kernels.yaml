# Custom collectives. AITER published neither its GPU nor its shapes: 8 ranks and 28 KiB of bf16 are assumed.
cluster:
  kernels:
    barrier_cost: {value: 903.97ns, fitted: "AITER's no-guard and end-sync latencies (custom-collectives.csv)"}
    all_gather_cost: {value: 4.5743us, fitted: "AITER's no-guard and end-sync latencies (custom-collectives.csv)"}
    reduce_scatter_cost: {value: 4.9516us, fitted: "AITER's no-guard and end-sync latencies (custom-collectives.csv)"}
    one_stage_cost: {value: 5.9463us, fitted: "AITER's no-guard and end-sync latencies (custom-collectives.csv)"}
    two_stage_cost: {value: 5.94us, assumed: "as the one-stage kernel; none was published"}
    rmsnorm_cost: {value: 0.5us, assumed: "one or two block-wide reductions a row; none was published"}
    helper_cost: {value: 2us, assumed: "a small kernel under graph replay; none was published"}
calibration:
  - sources: ["custom-collectives.csv"]
    workloads: ["custom-collective"]
    arms: ["no-guard", "end-sync"]
    bytes: [28672, 28672]
    ranks: [8, 8]
    nodes: [1, 1]
    degrees_of_freedom: 2
    scatter: [{up_to: 28672, spread: 2.67%}]
    shift: 7.54%
    parameters:
      cluster.kernels.barrier_cost: {value: 903.97ns, low: 117.27ns, high: 1.6907us, slower: 1.0868us}
      cluster.kernels.all_gather_cost: {value: 4.5743us, low: 3.3035us, high: 5.8452us, slower: 4.8697us}
      cluster.kernels.reduce_scatter_cost: {value: 4.9516us, low: 3.6624us, high: 6.2407us, slower: 5.2512us}
      cluster.kernels.one_stage_cost: {value: 5.9463us, low: 4.5861us, high: 7.3064us, slower: 6.2624us}
    rows: >-
      e2ad3d7a 06fbff2a 6735672f 113b4659 f3cb96f5 a1078bb5
