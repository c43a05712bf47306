# Custom collectives. AITER published neither its GPU nor its shapes: 8 ranks and 28 KiB of bf16 are assumed.
cluster:
  kernels:
    barrier_cost: {value: 0.89us, fitted: "AITER's no-guard and end-sync latencies (custom-collectives.csv)"}
    all_gather_cost: {value: 4.62us, fitted: "AITER's no-guard and end-sync all-gather (custom-collectives.csv)"}
    reduce_scatter_cost: {value: 4.94us, fitted: "AITER's no-guard and end-sync reduce-scatter (custom-collectives.csv)"}
    one_stage_cost: {value: 5.94us, fitted: "AITER's no-guard and end-sync all-reduce (custom-collectives.csv)"}
    two_stage_cost: {value: 5.94us, assumed: "as the one-stage kernel; none was published"}
    rmsnorm_cost: {value: 0.5us, assumed: "one or two block-wide reductions a row; none was published"}
    helper_cost: {value: 2us, assumed: "a small kernel under graph replay; none was published"}
