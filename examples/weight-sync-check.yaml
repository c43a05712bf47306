# May the trainer update its weights before the transfers have ended? The `early` arms race, so this exits with status 1.
name: weight-sync-check
cluster:
  profile: mi355x-pollara
  nodes: 2
  gpus_per_node: 2
workload:
  kind: weight-sync
  model: models/tiny-llama.json
  trainer: {tp: 2}
  inference: {tp: 2}
  bucket: 6KiB
arms:
  broadcast: {policy.sync_method: broadcast}
  pull: {policy.sync_method: pull}
  pull-early: {policy.sync_method: pull, policy.weight_guard: none}
  shard-pull: {policy.sync_method: shard-pull}
  shard-pull-snapshot: {policy.sync_method: shard-pull, policy.weight_guard: snapshot}
  shard-pull-early: {policy.sync_method: shard-pull, policy.weight_guard: none}
  push: {policy.sync_method: push}
  push-early: {policy.sync_method: push, policy.weight_guard: none}
