# What does hiding the calls behind compute gain a training step? `model` is any Hugging Face config.json.
name: step
cluster:
  profile: h100-ib
  nodes: 2
workload:
  kind: step
  model: qwen2.5-0.5b.json
  layout: {tp: 2, pp: 2} # data parallelism fills the cluster
  global_batch: 32
  sequence: 4096
  compute_efficiency: 0.5 # an input; `calibrate` fits one to a measured step
sweep:
  policy.overlap: [true, false]
