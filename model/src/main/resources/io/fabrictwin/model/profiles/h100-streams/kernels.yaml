# This project's own kernels. Their buffers fit in the L2 cache, so memory_rate is that cache's.
cluster:
  gpu:
    memory_rate: {value: 8TB/s, assumed: a first guess}
  kernels:
    barrier_cost: {value: 0.34us, assumed: a first guess}
    contention_cost: {value: 5ns, assumed: a first guess}
    dispatch_cost: {value: 0.23us, assumed: a first guess}
    all_gather_cost: {value: 1us, assumed: a first guess}
    reduce_scatter_cost: {value: 1.1us, assumed: a first guess}
    one_stage_cost: {value: 1.1us, assumed: a first guess}
    two_stage_cost: {value: 2us, assumed: a first guess}
    producer_cost: {value: 1.7us, assumed: a first guess}
    helper_cost: {value: 1.7us, assumed: a first guess}
    rmsnorm_cost: {value: 3us, assumed: a first guess}
