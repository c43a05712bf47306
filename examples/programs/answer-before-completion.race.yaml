# The peer's answer proves that the bytes have landed, not that the put has completed. A counter or a flush would.
name: answer-before-completion
cluster: {profile: p5en-efa, nodes: 2, gpus_per_node: 1}
policy: {posting: gpu-direct}
workload:
  kind: program
  buffers: {src: 4KiB, dst: 4KiB}
  lanes:
    - rank: 0
      ops:
        - put: {to: 1, from: src, into: dst, signal: ready}
        - wait: {signal: answer}
        - write: src
    - rank: 1
      ops:
        - wait: {signal: ready}
        - read: dst
        - put: {to: 0, signal: answer}
