# How should the trainer hand its weights to the inference workers?
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 2
workload:
  kind: weight-sync
  model: qwen2.5-0.5b.json # put your model's Hugging Face config.json here
  placement: separated
  trainer: {tp: 2, pp: 2, dp: 2}
  inference: {tp: 2, replicas: 4}
arms: # rivals: each overrides keys by their dotted names
  broadcast: {policy.sync_method: broadcast}
  pull: {policy.sync_method: pull}
  shard-pull: {policy.sync_method: shard-pull}
