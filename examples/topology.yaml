# What does a cheaper network, or one bad NIC, cost an all-reduce and an all-to-all?
name: topology
cluster:
  profile: h100-ib
  nodes: 8
  network:
    topology: fat-tree
    nodes_per_leaf: 4
env:
  NCCL_ALGO: Ring
workload:
  kind: collective
  bytes: 1GiB
arms:
  non-blocking: {}
  oversubscribed: {cluster.network.oversubscription: 4}
  oversubscribed-rails: {cluster.network.oversubscription: 4, cluster.network.topology: rail}
  hashed: {cluster.network.routing: hash}
  slow-nic: {cluster.slow.nic: node2/nic5, cluster.slow.to: 50%}
sweep:
  workload.op: [all-reduce, all-to-all]
