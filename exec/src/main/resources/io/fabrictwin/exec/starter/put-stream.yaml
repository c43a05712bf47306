# Which way of ending a stream of aggregated puts rings its doorbell?
format_version: 1
cluster:
  profile: p5en-efa # `twin profiles` lists the others
  nodes: 2
  gpus_per_node: 1
policy:
  posting: gpu-direct
workload:
  kind: put-stream
  puts: 8
  bytes: 4KiB # of each put
arms: # rivals: each overrides keys by their dotted names
  empty-put: {workload.ending: empty-put, policy.empty_put: post}
  flush: {workload.ending: flush, policy.flush_rings: true}
sweep: # every arm runs at every combination
  cluster.gpu.doorbell_cost: [200ns, 1us]
