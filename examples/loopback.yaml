# How well does the twin predict this machine? Two ranks put to each other through shared memory or TCP.
name: loopback
cluster:
  profile: loopback
  nodes: 2
workload:
  kind: gin-put
  contexts: 1
  rounds: 100
sweep:
  workload.bytes: [8KiB, 16KiB, 32KiB, 64KiB, 128KiB, 256KiB, 512KiB, 1MiB, 2MiB, 4MiB]
