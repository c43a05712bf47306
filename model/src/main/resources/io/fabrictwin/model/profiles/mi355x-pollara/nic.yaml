cluster:
  nic:
    wqe_cost: {value: 200ns, assumed: not published}
    latency: {value: 4us, assumed: not published}
    ack_latency: {value: 3us, assumed: not published}
  host:
    post_cost: {value: 268.1ns, fitted: "ib_write_bw from host memory (prasad-nair-amd/alibaba)"}
  proxy:
    post_cost: {value: 200ns, assumed: not published}
    enqueue_cost: {value: 300ns, assumed: not published}
    latency: {value: 0.65us, assumed: "half of what the proxy adds to a GIN round trip on H100 (arXiv 2511.15076)"}
calibration:
  - sources: ["perftest-mi355x_pollara_a-ib_write_bw_bidir_host-2x1.txt"]
    workloads: ["stream"]
    bytes: [2, 8388608]
    ranks: [2, 2]
    nodes: [2, 2]
    degrees_of_freedom: 18
    scatter: [{up_to: 1024, spread: 13.7%}, {up_to: 8388608, spread: 0.914%}]
    shift: 0.299%
    parameters:
      cluster.host.post_cost: {value: 268.1ns, low: 266.42ns, high: 269.79ns, slower: 268.91ns}
    rows: >-
      67228961 a448ae60 04f40813 4d674825 9739c915 881152e0 37107874 5e33078a 6dd197bb 807b2c09 01ef057a 392f11dc
      02577161 adea6664 e71b0229 fe25f551 ca1c4860 eb86da9d 5fa83724 71e50a23 fa7f995b e570e8be dc6695c0
