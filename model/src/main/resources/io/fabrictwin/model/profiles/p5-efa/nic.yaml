cluster:
  nic:
    wqe_cost: {value: 500ns, assumed: not published}
    latency: {value: 14us, assumed: not published}
    ack_latency: {value: 10us, assumed: not published}
