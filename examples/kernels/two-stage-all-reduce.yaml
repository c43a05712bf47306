# A custom all-reduce, as in vLLM and AITER. Each rank sums its slice of every input into its scratch, and then gathers the
# others' sums. Both barriers are relaxed stores and loads of the call's number, so fences do all the ordering.
# release=0: the middle flag overtakes the sums.
# acquire=0: a read is served before the barrier that it should follow.
cluster: {profile: h100-ib, nodes: 1, gpus_per_node: 4}
workload:
  kind: program
  params: {calls: 3, release: 1, acquire: 1}
  buffers: {input: ranks * 4KiB, scratch: 4KiB}
  signals: {start: {shape: [ranks], bits: 32}, middle: {shape: [ranks], bits: 32}}
  lanes:
    - rank: all
      ops:
        - for: {k: calls}
          do:
            - write: input
            # The kernel that wrote the input ends here.
            - fence: {}
            - set: {signal: "start[rank]", to: others, value: k + 1, relaxed: true}
            - for: {p: ranks}
              do: [{if: p != rank, then: [{wait: {signal: "start[p]", equals: k + 1, relaxed: true}}]}]
            - {if: acquire, then: [{fence: {}}]}
            - read: {buffer: input, at: others, offset: self}
            - write: scratch
            - {if: release, then: [{fence: {}}]}
            - set: {signal: "middle[rank]", to: others, value: k + 1, relaxed: true}
            - for: {p: ranks}
              do: [{if: p != rank, then: [{wait: {signal: "middle[p]", equals: k + 1, relaxed: true}}]}]
            - {if: acquire, then: [{fence: {}}]}
            - read: {buffer: scratch, at: others}
