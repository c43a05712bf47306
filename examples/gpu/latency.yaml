# The latency of each plain kernel. Its input is never rewritten, so a round is the collective alone.
name: gpu-latency
cluster:
  profile: h100-streams
workload:
  kind: custom-collective
  input_reuse: read-only
  rounds: 50
arms:
  all-gather: {workload.op: all-gather}
  reduce-scatter: {workload.op: reduce-scatter}
  one-stage: {workload.op: all-reduce, workload.algorithm: one-stage}
  two-stage: {workload.op: all-reduce, workload.algorithm: two-stage}
sweep:
  cluster.gpus_per_node: [2, 4, 8]
  workload.bytes: [28KiB, 1MiB]
  policy.input_guard: [none, end-sync]
