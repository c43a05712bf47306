# What would a slower network do to a recorded job?
format_version: 1
cluster:
  profile: h100-ib # `twin profiles` lists the others
  nodes: 2
  gpus_per_node: 1
workload:
  kind: trace
  trace: sample-trace.json # a made-up sample; name your profiler's file, or a folder with one for each rank
sweep:
  cluster.nic.port_rate: [100Gb/s, 400Gb/s]
