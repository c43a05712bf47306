# Is there a quicker algorithm or protocol than the library's own choice?
name: our-tuning
cluster: {profile: mi355x-pollara, nodes: 2}
workload: {kind: collective, op: all-reduce}
sweep:
  workload.bytes: [16KiB, 64KiB]
