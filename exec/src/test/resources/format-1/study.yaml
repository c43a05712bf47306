# Does a second pipeline help behind a faster port?
format_version: 1
name: stored
seed: 7
cluster:
  profile: profile.yaml
  nodes: 2
  gpus_per_node: 1
env:
  NCCL_NET: IB-CAST
workload:
  kind: gin-put
  contexts: 2
  rounds: 3
arms:
  shared: {policy.channel_ids: shared-zero}
  spread: {policy.channel_ids: per-context}
sweep:
  workload.bytes: [4MiB, 64MiB]
