# A one-shot all-reduce with no barrier. Each rank pushes its input to all, and polls until no element holds the empty mark.
# The data is its own flag, so a buffer must be cleared between uses: each call clears the one that the call before it used.
# sets=2: that buffer is also the next call's, which a fast peer is already filling.
cluster: {profile: h100-ib, nodes: 1, gpus_per_node: 4}
workload:
  kind: program
  params: {calls: 7, sets: 3}
  buffers: {inbox: {each: ranks * 4KiB, shape: [sets]}}
  lanes:
    - rank: all
      ops:
        - for: {k: calls}
          do:
            - for: {p: ranks}
              do: [{write: {buffer: "inbox[k % sets]", at: p, offset: self, tag: 1}}]
            - write: "inbox[(k - 1) % sets]"
            - poll: {buffer: "inbox[k % sets]", tag: 1}
            # The kernel ends here.
            - fence: {}
