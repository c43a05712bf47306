# What does a closing barrier cost? `twin check` says whether each guard is safe.
format_version: 1
cluster:
  profile: mi355x-pollara # `twin profiles` lists the others
  nodes: 1
workload:
  kind: custom-collective
  op: all-reduce
  rounds: 3
arms: # rivals: each overrides keys by their dotted names
  end-sync: {policy.input_guard: end-sync}
  hold-inputs: {policy.input_guard: hold-inputs}
sweep: # every arm runs at every combination
  workload.bytes: [16KiB, 32KiB, 64KiB] # nccl-tests' size
