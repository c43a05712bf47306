# What would rccl-tests print on this cluster, and what limits it?
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 2
workload:
  kind: collective
  op: all-reduce
arms: # rivals: each overrides keys by their dotted names
  library: {} # the algorithm that the library would choose
  ring: {env.NCCL_ALGO: Ring}
sweep: # every arm runs at every combination
  workload.bytes: [64K, 16M, 1G] # nccl-tests' size
