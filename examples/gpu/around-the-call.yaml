# What is added to an all-reduce by writing its input, by staging it, and by fusing RMSNorm.
name: gpu-around-the-call
cluster:
  profile: h100-streams
workload:
  kind: custom-collective
  bytes: 28KiB
  input_reuse: read-only
  rounds: 50
arms:
  written: {workload.input_reuse: allocator}
  staged: {workload.inputs: staged}
  rmsnorm: {workload.op: all-reduce-rmsnorm}
sweep:
  cluster.gpus_per_node: [2, 4, 8]
