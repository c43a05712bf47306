# The two Qwen3 layouts that the miles project timed on H100s. docs/case-weight-sync.md says what it left unknown.
name: weight-sync-published
cluster:
  profile: h100-ib
workload:
  kind: weight-sync
  bucket: 1GB
  trainer: {optimizer_state: 0}
arms:
  qwen3-30b:
    cluster.nodes: 4
    workload.model: models/qwen3-30b-a3b.json
    workload.trainer: {tp: 4, dp: 4, ep: 8}
    workload.inference: {tp: 8, ep: 8, replicas: 2}
  qwen3-235b:
    cluster.nodes: 16
    workload.model: models/qwen3-235b-a22b.json
    workload.trainer: {tp: 4, pp: 4, dp: 4, ep: 16}
    workload.inference: {tp: 32, ep: 32, replicas: 2}
sweep:
  policy.sync_method: [broadcast, shard-pull]
