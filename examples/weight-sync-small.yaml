# A 1 GB model from two FSDP trainers on one node to two workers on another: small enough to run on devices.
name: weight-sync-small
cluster:
  profile: mi355x-pollara
  nodes: 2
  gpus_per_node: 2
workload:
  kind: weight-sync
  model: models/qwen2.5-0.5b.json
  trainer: {fsdp: 2, optimizer_state: 0}
  inference: {tp: 2}
  bucket: 64MiB
  rounds: 3
arms:
  broadcast: {policy.sync_method: broadcast}
  pull: {policy.sync_method: pull}
  shard-pull: {policy.sync_method: shard-pull}
