# Every collective of the real library, with its results checked: twin run --transport nccl, or rccl.
# One GPU is enough, though its times are then not a cluster's.
name: every-collective
cluster:
  profile: h100-ib
  gpus_per_node: 1
workload:
  kind: collective
  dtype: bf16
  bytes: 1MiB
  rounds: 1
sweep:
  cluster.nodes: [2, 4]
  workload.op: [all-reduce, all-gather, reduce-scatter, broadcast, reduce, all-to-all, send-recv]
