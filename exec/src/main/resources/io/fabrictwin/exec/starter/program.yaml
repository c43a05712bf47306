# Does the signal prove that the data has arrived? Try it with `twin check`.
format_version: 1
cluster:
  profile: p5en-efa # `twin profiles` lists the others
  nodes: 2
  gpus_per_node: 1
policy:
  posting: gpu-direct
workload:
  kind: program
  buffers: {src: 4KiB, dst: 4KiB} # every rank has each of these
  lanes:
    - rank: 0
      ops:
        - write: src
        # Move the signal to a put of its own, and on this fabric it can overtake the data.
        - put: {to: 1, from: src, into: dst, signal: ready}
    - rank: 1
      ops:
        - wait: {signal: ready}
        - read: dst
