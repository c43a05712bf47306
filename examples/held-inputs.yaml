# Is a collective with no closing barrier safe, if each rank keeps its input until the next one has opened?
# Two inputs take turns, and one counter for each rank serves as the opening barrier.
name: held-inputs
cluster: {profile: mi355x-pollara, nodes: 1}
workload:
  kind: program
  buffers: {x: 28KiB, y: 28KiB}
  lanes:
    - rank: all
      ops:
        - repeat:
            times: 3
            ops:
              - write: x
              - notify: {to: others, signal: start}
              - wait: {signal: start, count: others}
              - read: {buffer: x, at: others}
              - write: y
              - notify: {to: others, signal: start}
              - wait: {signal: start, count: others}
              - read: {buffer: y, at: others}
sweep:
  cluster.gpus_per_node: [8, 16, 32, 64]
