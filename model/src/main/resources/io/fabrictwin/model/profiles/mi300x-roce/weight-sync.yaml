cluster:
  weight_sync:
    call_latency: {value: 500us, assumed: a Ray actor call between nodes}
    gloo_latency: {value: 300us, assumed: a gloo gather of small objects over TCP}
    convert_cost: {value: 50us, assumed: as on h100-ib}
    quantize_cost: {value: 20us, assumed: a few kernel launches from Python}
    sglang:
      load_cost: {value: 10us, assumed: as on h100-ib}
    vllm:
      load_cost: {value: 155us, assumed: as on h100-ib}
