cluster:
  weight_sync:
    call_latency: {value: 500us, assumed: a Ray actor call between nodes}
    gloo_latency: {value: 300us, assumed: a gloo gather of small objects over TCP}
