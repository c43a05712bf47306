cluster:
  nic:
    wqe_cost: {value: 200ns, assumed: not published}
    latency: {value: 4us, assumed: not published}
    ack_latency: {value: 3us, assumed: not published}
  proxy:
    post_cost: {value: 200ns, assumed: not published}
    enqueue_cost: {value: 300ns, assumed: not published}
    latency: {value: 0.65us, assumed: "half of what the proxy adds to a GIN round trip on H100 (arXiv 2511.15076)"}
