# The Qwen3 layouts that others have timed. docs/case-weight-sync.md has their figures, and what their sources leave unknown.
name: weight-sync-published
cluster:
  profile: h100-ib
workload:
  kind: weight-sync
  bucket: 1GB
  trainer: {optimizer_state: 0}
arms:
  miles-30b:
    cluster.nodes: 4
    workload.model: models/qwen3-30b-a3b.json
    workload.trainer: {tp: 4, dp: 4, ep: 8}
    workload.inference: {tp: 8, ep: 8, replicas: 2}
  miles-235b:
    cluster.nodes: 16
    workload.model: models/qwen3-235b-a22b.json
    workload.trainer: {tp: 4, pp: 4, dp: 4, ep: 16}
    workload.inference: {tp: 32, ep: 32, replicas: 2}
  checkpoint-engine-235b:
    cluster.nodes: 1
    workload.model: models/qwen3-235b-a22b.json
    workload.placement: collocated
    workload.bucket: 2.67GiB
    workload.trainer.fsdp: 8
    workload.inference: {tp: 8, engine: vllm}
    policy.staging: offloaded
sweep:
  policy.sync_method: [broadcast, push]
