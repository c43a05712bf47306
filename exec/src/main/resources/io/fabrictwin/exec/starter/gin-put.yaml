# Does spreading GIN contexts over the NIC's pipelines lift put bandwidth?
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 2
workload:
  kind: gin-put
  contexts: 4
arms: # rivals: each overrides keys by their dotted names
  shared: {policy.channel_ids: shared-zero}
  spread: {policy.channel_ids: per-context}
sweep: # every arm runs at every combination
  workload.bytes: [1MiB, 16MiB, 64MiB] # what one rank sends in a round
