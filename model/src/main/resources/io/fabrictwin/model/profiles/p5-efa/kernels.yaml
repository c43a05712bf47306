cluster:
  kernels:
    barrier_cost: {value: 335ns, assumed: as on h100-streams}
    all_gather_cost: {value: 1.11us, assumed: as on h100-streams}
    reduce_scatter_cost: {value: 1.22us, assumed: as on h100-streams}
    one_stage_cost: {value: 1.22us, assumed: as on h100-streams}
    two_stage_cost: {value: 2.19us, assumed: as on h100-streams}
    rmsnorm_cost: {value: 3.72us, assumed: as on h100-streams}
    helper_cost: {value: 1.71us, assumed: as on h100-streams}
