fits:
  - source: AITER's no-guard and end-sync latencies (custom-collectives.csv)
    study: examples/custom-collectives.yaml
    measured: [examples/measured/custom-collectives.csv]
    arms: [no-guard, end-sync]
    fit:
      - cluster.kernels.barrier_cost
      - cluster.kernels.all_gather_cost
      - cluster.kernels.reduce_scatter_cost
      - cluster.kernels.one_stage_cost
checks:
  - name: Custom collectives, no-guard and end-sync
    study: examples/custom-collectives.yaml
    measured: [examples/measured/custom-collectives.csv]
    arms: [no-guard, end-sync]
    worst: 10%
  - name: Custom collectives, hold-inputs
    study: examples/custom-collectives.yaml
    measured: [examples/measured/custom-collectives.csv]
    arms: [hold-inputs]
    worst: 10%
