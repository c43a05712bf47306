# How would a recorded FSDP job run on four nodes, and with slower NICs?
# Its four ranks were recorded on one GPU, so the calls and their order are real but the recorded step is no cluster's.
name: trace
cluster: {profile: h100-ib, nodes: 4, gpus_per_node: 1}
workload: {kind: trace, trace: traces/fsdp-4}
sweep:
  cluster.nic.port_rate: [10Gb/s, 25Gb/s, 400Gb/s]
