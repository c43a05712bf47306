# What is half a round trip between two of these NICs?
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 2
  gpus_per_node: 1
workload:
  kind: ping-pong
sweep: # every combination is a point
  workload.bytes: [8, 4KiB, 1MiB] # of each message
