# Every kernel in every element type. On a GPU, `run` compares each result with a CPU reference.
name: gpu-every-kernel
cluster:
  profile: h100-streams
workload:
  kind: custom-collective
  rounds: 3
arms:
  all-gather: {workload.op: all-gather}
  reduce-scatter: {workload.op: reduce-scatter}
  one-stage: {workload.op: all-reduce, workload.algorithm: one-stage}
  two-stage: {workload.op: all-reduce, workload.algorithm: two-stage}
  rmsnorm: {workload.op: all-reduce-rmsnorm}
  rmsnorm-fp8-ocp: {workload.op: all-reduce-rmsnorm-fp8, cluster.gpu.fp8_format: ocp}
  rmsnorm-fp8-fnuz: {workload.op: all-reduce-rmsnorm-fp8, cluster.gpu.fp8_format: fnuz}
sweep:
  cluster.gpus_per_node: [2, 4, 8]
  workload.dtype: [bf16, fp16, fp32]
  workload.bytes: [28KiB, 1MiB] # the fused kernels have one stage at the first size, and two at the second
