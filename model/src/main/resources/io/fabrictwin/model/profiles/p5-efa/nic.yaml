cluster:
  nic:
    pipeline_rate: {value: 11.177GB/s, fitted: "fi_rma_bw (abcdabcd987.com) and osu_latency (aws/aws-parallelcluster)"}
    wqe_cost: {value: 537.33ns, fitted: "fi_rma_bw (abcdabcd987.com) and osu_latency (aws/aws-parallelcluster)"}
    latency: {value: 15.735us, fitted: "fi_rma_bw (abcdabcd987.com) and osu_latency (aws/aws-parallelcluster)"}
    ack_latency: {value: 30.503us, fitted: "fi_rma_bw (abcdabcd987.com) and osu_latency (aws/aws-parallelcluster)"}
  host:
    post_cost: {value: 200ns, assumed: "not published; one libfabric call, and below the NIC's cost for a WQE"}
  mpi:
    latency: {value: 5us, assumed: "osu_latency on p5 is 5 us above ib_send_lat on another EFA instance"}
    rate: {value: 1.9232GB/s, fitted: "fi_rma_bw (abcdabcd987.com) and osu_latency (aws/aws-parallelcluster)"}
calibration:
  - sources: ["fabtests-p5_efa-fi_rma_bw_write_gpu-2x1.txt", "osu-p5_efa-latency-2x1.txt"]
    workloads: ["stream", "ping-pong"]
    bytes: [1, 8388608]
    ranks: [2, 2]
    nodes: [2, 2]
    degrees_of_freedom: 63
    scatter: [{up_to: 48, spread: 2.5%}, {up_to: 2048, spread: 1.62%}, {up_to: 131072, spread: 5.7%}, {up_to: 8388608, spread: 4.96%}]
    shift: 5.56%
    parameters:
      cluster.nic.pipeline_rate: {value: 11.177GB/s, low: 10.941GB/s, high: 11.423GB/s, slower: 11.058GB/s}
      cluster.nic.wqe_cost: {value: 537.33ns, low: 466.91ns, high: 607.75ns, slower: 572.57ns}
      cluster.nic.latency: {value: 15.735us, low: 15.264us, high: 16.206us, slower: 15.971us}
      cluster.nic.ack_latency: {value: 30.503us, low: 26.248us, high: 34.758us, slower: 32.632us}
      cluster.mpi.rate: {value: 1.9232GB/s, low: 1.8562GB/s, high: 1.9953GB/s, slower: 1.8891GB/s}
    rows: >-
      73ab0136 f216149b 5c2602e1 4ee0675e 4109b1f2 c6292f1b 46866ccf c69f6f0d e1e744b3 145eaeba e58e7a40 37ddf34a
      17d34eec f0e88910 bd295513 89e7bcd3 ffb8c2c7 3da02493 ec6771a5 861eb4b6 2c7978bb 21083eec bcdc083a a8f98964
      8e6055a2 c0204e50 f8905287 23a3c1df 9234f6a0 aeab5cb1 52d95c0e f589883a 7fb30cb2 f089021d 6d565f3a 1541fa24
      2fadb3ed ee98682a 6e0e6da4 ee47c84f a83a8351 fe69b61c 3bbccac3 0af9aa2f 251028bb d8213f30 4bf31e8f fd64a0f0
      358ba6f2 66308414 5e6dca35 b29e146b 9f1db150 0b0b8bec ff49a4c8 d822633b 033f79f9 a4795d67 18afd23f 9f635bbe
      522929e2 36c8729b 2f679f2c 36e685e2 c9ddf180 36cf92b1 7233b5bc 2eb49827 28c3886e
