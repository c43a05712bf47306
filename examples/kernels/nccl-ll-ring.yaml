# NCCL's LL ring step. The flag rides in the data, and only the receiver's head tells the sender that a slot is free.
# credits=0: a sender laps its receiver.
# cleanup=0: once the flag has wrapped, a long message meets the flags that the last long one left in its slot.
cluster: {profile: h100-ib, nodes: 1, gpus_per_node: 4}
workload:
  kind: program
  params: {steps: 10, slots: 2, wrap: 4, credits: 1, cleanup: 1}
  buffers: {slot: {each: 4KiB, shape: [slots]}}
  lanes:
    - rank: all
      ops:
        - for: {k: steps}
          do:
            - if: credits and k >= slots
              then: [{wait: {signal: head, at_least: k - slots + 1}}]
            # One message in each lap of the flag fills its slot. In the last steps before the wrap, NCCL stamps the unused lines too.
            - if: k % wrap == 0 or (cleanup and k % wrap >= wrap - slots)
              then: [{write: {buffer: "slot[k % slots]", at: next, tag: k % wrap + 1}}]
              else: [{write: {buffer: "slot[k % slots]", at: next, tag: k % wrap + 1, bytes: 1KiB}}]
            - if: k % wrap == 0
              then: [{poll: {buffer: "slot[k % slots]", tag: k % wrap + 1}}]
              else: [{poll: {buffer: "slot[k % slots]", tag: k % wrap + 1, bytes: 1KiB}}]
            - set: {signal: head, to: prev, value: k + 1}
