description: Ranks as streams on one NVIDIA H100, as `twin run --transport cuda` runs them there. It has no NIC.
cluster:
  gpus_per_node: {value: 8, assumed: "streams; the most ranks that the GPU executor runs"}
  gpu:
    shared: {value: true, assumed: by definition}
    memory: {value: 10GiB, assumed: "an eighth of the H100 SXM's 80 GiB"}
  interconnect:
    latency: {value: 0.1us, assumed: "one way to the L2 cache, where the ranks meet"}
