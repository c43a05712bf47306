# What would ib_write_bw print between two of these NICs?
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 2
  gpus_per_node: 1
workload:
  kind: stream
sweep: # every combination is a point
  workload.bytes: [64, 4KiB, 64KiB, 1MiB] # of each message
