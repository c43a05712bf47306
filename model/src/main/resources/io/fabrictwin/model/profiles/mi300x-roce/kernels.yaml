cluster:
  kernels:
    barrier_cost: {value: 904ns, assumed: as on mi355x-pollara}
    all_gather_cost: {value: 4.57us, assumed: as on mi355x-pollara}
    reduce_scatter_cost: {value: 4.95us, assumed: as on mi355x-pollara}
    one_stage_cost: {value: 5.95us, assumed: as on mi355x-pollara}
    two_stage_cost: {value: 5.94us, assumed: as on mi355x-pollara}
    rmsnorm_cost: {value: 0.5us, assumed: as on mi355x-pollara}
    helper_cost: {value: 2us, assumed: as on mi355x-pollara}
