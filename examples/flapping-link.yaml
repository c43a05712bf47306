# What does one uplink that drops for 200 ms cost a 70B training step on 1,024 GPUs?
name: flapping-link
cluster:
  profile: mi355x-pollara
  nodes: 128
  network: {topology: fat-tree, nodes_per_leaf: 4}
workload:
  kind: step
  model: models/llama-3.1-70b.json
  layout: {tp: 8, pp: 4, dp: 32}
  micro_batch: 1
  global_batch: 512
  sequence: 8192
arms:
  healthy: {}
  flapping:
    cluster.faults: [{link: leaf0/uplink0, down: true, from: 1s, until: 1200ms}]
sweep:
  cluster.network.routing: [hash, spray, adaptive]
