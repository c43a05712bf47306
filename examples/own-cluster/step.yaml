# How long is a 70B training step on 64 GPUs, and how much of it is communication?
name: our-step
cluster: {profile: mi355x-pollara, nodes: 8}
workload:
  kind: step
  model: ../models/llama-3.1-70b.json
  layout: {tp: 8, pp: 2, dp: 4}
  global_batch: 32
  sequence: 4096
  compute_efficiency: 0.5 # an input: fit it to one measured step
