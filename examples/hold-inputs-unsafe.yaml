# Holding an input stops the allocator from reusing it, and nothing else. Which callers does that protect?
name: hold-inputs-unsafe
cluster:
  profile: mi355x-pollara
  nodes: 1
workload:
  kind: custom-collective
  op: reduce-scatter
  bytes: 28KiB
  rounds: 3
arms:
  registered: {} # peers read each new tensor itself
  staged: {workload.inputs: staged} # AITER's eager calls: the tensor is held, but peers read the one staging buffer
  in-place: {workload.input_reuse: in-place} # the caller overwrites the tensor that is held
  graph-of-1: {workload.graph_calls: 1} # a replay runs no host code, so every call has the same address
  graph-of-2: {workload.graph_calls: 2} # two addresses in turn
  graph-of-3: {workload.graph_calls: 3} # a replay's first call has the address of the last one's third
  abrupt-close: {workload.close: no-barrier} # the held input is dropped while a peer may still read it
sweep:
  policy.input_guard: [hold-inputs, end-sync]
