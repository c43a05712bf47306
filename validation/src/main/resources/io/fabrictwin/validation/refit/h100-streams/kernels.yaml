fits:
  - source: twin run on one H100, 2 and 4 ranks (latency.csv)
    study: examples/gpu/latency.yaml
    measured: [validation/measured/h100-streams/latency.csv]
    set: ["cluster.gpus_per_node=[2,4]"]
    fit:
      - cluster.gpu.memory_rate
      - cluster.kernels.barrier_cost
      - cluster.kernels.contention_cost
      - cluster.kernels.dispatch_cost
      - cluster.kernels.all_gather_cost
      - cluster.kernels.reduce_scatter_cost
      - cluster.kernels.one_stage_cost
      - cluster.kernels.two_stage_cost
  - source: twin run on one H100, 2 and 4 ranks (around-the-call.csv)
    study: examples/gpu/around-the-call.yaml
    measured: [validation/measured/h100-streams/around-the-call.csv]
    set: ["cluster.gpus_per_node=[2,4]"]
    fit: [cluster.kernels.producer_cost, cluster.kernels.helper_cost, cluster.kernels.rmsnorm_cost]
checks:
  - name: Kernels, 2 and 4 ranks
    study: examples/gpu/latency.yaml
    measured: [validation/measured/h100-streams/latency.csv]
    set: ["cluster.gpus_per_node=[2,4]"]
    worst: 15%
  - name: Kernels, 8 ranks
    study: examples/gpu/latency.yaml
    measured: [validation/measured/h100-streams/latency.csv]
    set: ["cluster.gpus_per_node=8"]
    worst: 15%
  - name: Written, staged and fused calls, 8 ranks
    study: examples/gpu/around-the-call.yaml
    measured: [validation/measured/h100-streams/around-the-call.csv]
    set: ["cluster.gpus_per_node=8"]
    worst: 15%
