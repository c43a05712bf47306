# The Ultra-Scale Playbook's 3B model with ZeRO-1. docs/steps.md sets these times beside the published ones.
name: step-scaling
cluster:
  profile: p5-efa
workload:
  kind: step
  model: models/llama-3b.json
  global_batch: 256
  sequence: 4096
  compute_efficiency: 0.391 # fitted to the run on one node
sweep:
  cluster.nodes: [1, 2, 4, 8, 16, 32]
