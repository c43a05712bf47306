# What do GIN puts and an all-reduce cost each other when they share the NICs?
name: shared-cluster
cluster:
  profile: mi355x-pollara
  nodes: 2
workloads: # they start together, and each gets its own rows
  gradients:
    kind: collective
    op: all-reduce
    bytes: 1GiB
  experts:
    kind: gin-put
    pattern: rail-peer
    contexts: 4
sweep:
  workloads.experts.bytes: [4KiB, 64MiB, 256MiB]
