# Qwen3-235B from 256 trainers to 128 workers. Gathering the whole model does not fit, so this exits with status 1.
name: weight-sync-235b
cluster:
  profile: mi355x-pollara
  nodes: 48
workload:
  kind: weight-sync
  model: models/qwen3-235b-a22b.json
  trainer: {tp: 4, pp: 4, dp: 16, ep: 16}
  inference: {tp: 8, ep: 8, replicas: 16}
arms:
  broadcast: {policy.sync_method: broadcast}
  whole-model: {policy.sync_method: broadcast, policy.gather: whole-model}
  pull: {policy.sync_method: pull}
  shard-pull: {policy.sync_method: shard-pull}
