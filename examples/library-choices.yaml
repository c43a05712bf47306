# Is the library's own choice the quickest? `simulate` predicts it, and `run --transport nccl` or `rccl` measures it.
name: library-choices
cluster:
  profile: h100-ib
  nodes: 2
workload:
  kind: collective
  op: all-reduce
arms:
  default: {}
  ring-ll: {env.NCCL_ALGO: Ring, env.NCCL_PROTO: LL}
  ring-simple: {env.NCCL_ALGO: Ring, env.NCCL_PROTO: Simple}
  tree-simple: {env.NCCL_ALGO: Tree, env.NCCL_PROTO: Simple}
sweep:
  workload.bytes: [1KiB, 16KiB, 256KiB, 4MiB, 64MiB, 1GiB]
