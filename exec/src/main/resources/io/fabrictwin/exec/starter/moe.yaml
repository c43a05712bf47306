# Which way of sending tokens to their experts is quickest?
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 2
workload:
  kind: moe
  op: dispatch # or combine, or layer for both
  hidden_size: 7168
  experts: 256
  top_k: 8
policy:
  posting: gpu-direct
arms: # rivals: each overrides keys by their dotted names
  per-expert: {policy.moe_protocol: per-expert}
  per-node: {policy.moe_protocol: per-node}
sweep: # every arm runs at every combination
  workload.tokens: [8, 64] # on each rank
