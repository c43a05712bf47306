# NCCL's Simple ring step: fill a slot, fence, and advance the receiver's tail. The receiver returns its head.
# fenced=0: the tail overtakes the data.
# credits=0: a sender laps its receiver.
cluster: {profile: h100-ib, nodes: 1, gpus_per_node: 4}
workload:
  kind: program
  params: {steps: 8, slots: 2, fenced: 1, credits: 1}
  buffers: {slot: {each: 64KiB, shape: [slots]}}
  lanes:
    - rank: all
      ops:
        - for: {k: steps}
          do:
            - if: credits and k >= slots
              then: [{wait: {signal: head, at_least: k - slots + 1}}]
            - write: {buffer: "slot[k % slots]", at: next}
            - {if: fenced, then: [{fence: {}}]}
            - set: {signal: tail, to: next, value: k + 1, relaxed: true}
            - wait: {signal: tail, at_least: k + 1}
            - read: "slot[k % slots]"
            - set: {signal: head, to: prev, value: k + 1, relaxed: true}
