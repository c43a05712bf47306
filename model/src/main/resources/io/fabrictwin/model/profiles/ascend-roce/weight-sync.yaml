# YR's three costs add up to 0.8 ms a tensor, about what ray-ascend's performance report shows for small tensors.
cluster:
  weight_sync:
    transport: {value: yr, assumed: Ray's one-sided transport on Ascend}
    call_latency: {value: 500us, assumed: a Ray actor call between nodes}
    gloo_latency: {value: 300us, assumed: a gloo gather of small objects over TCP}
    yr:
      register_cost: {value: 200us, assumed: not published apart}
      register_rate: {value: 200GB/s, assumed: about NIXL's}
      reference_latency: {value: 400us, assumed: not published apart}
