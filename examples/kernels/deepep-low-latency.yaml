# DeepEP's low-latency kernels. Even calls dispatch and odd ones combine, on two sets of buffers in turn. Each call clears the
# other set's flags, sends its tokens with a flag behind them, and waits for everybody's. Each expert has its own queue pair.
# clear_first=0: a flag that is cleared after the sends can wipe out a fast peer's next one.
# cluster.nic.delivery=any-order, as under adaptive routing: the flag overtakes its tokens.
cluster: {profile: h100-ib, nodes: 2, gpus_per_node: 4}
policy: {posting: gpu-direct}
workload:
  kind: program
  params: {layers: 2, experts: 4, clear_first: 1}
  buffers:
    staged: {each: 8KiB, shape: [2, experts]}
    inbox: {each: 8KiB, shape: [2, experts, ranks]}
  signals: {count: {shape: [2, experts, ranks], bits: 32}}
  lanes:
    - rank: all
      name: warp
      for: {e: experts}
      ops:
        - for: {k: 2 * layers}
          do:
            - if: clear_first
              then: &clear [{for: {p: ranks}, do: [{set: {signal: "count[(k + 1) % 2, e, p]", value: 0, relaxed: true}}]}]
            - write: "staged[k % 2, e]"
            - for: {p: ranks}
              do:
                - if: node(p) == node(rank)
                  then:
                    - write: {buffer: "inbox[k % 2, e, rank]", at: p}
                    - set: {signal: "count[k % 2, e, rank]", to: p, value: -2}
                  else:
                    - put: {to: p, context: e, from: "staged[k % 2, e]", into: "inbox[k % 2, e, rank]"}
                    - put: {to: p, context: e, signal: "count[k % 2, e, rank]", value: -2}
            - {if: not clear_first, then: *clear}
            - for: {p: ranks}
              do:
                # n tokens are announced as -n - 1, so that no count is 0.
                - wait: {signal: "count[k % 2, e, p]", at_least: 1}
                - read: "inbox[k % 2, e, p]"
            - flush: {context: e}
            - fence: {}
