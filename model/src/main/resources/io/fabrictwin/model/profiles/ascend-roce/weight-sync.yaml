# ray-ascend's performance report gives only totals for YR: 0.7 to 1 ms for each small tensor, and 50 to 100 Gb/s for
# large ones. How they divide between publishing and reading is assumed.
cluster:
  weight_sync:
    transport: {value: yr, assumed: Ray's one-sided transport on Ascend}
    call_latency: {value: 500us, assumed: a Ray actor call between nodes}
    gloo_latency: {value: 300us, assumed: a gloo gather of small objects over TCP}
    yr:
      register_cost: {value: 200us, assumed: a quarter of a small tensor's time at each end}
      register_rate: {value: 20GB/s, assumed: paid at both ends it leaves about 80 Gb/s}
      reference_latency: {value: 400us, assumed: half of a small tensor's time}
    convert_cost: {value: 50us, assumed: as on h100-ib}
    quantize_cost: {value: 20us, assumed: a few kernel launches from Python}
    sglang:
      load_cost: {value: 10us, assumed: as on h100-ib}
    vllm:
      load_cost: {value: 155us, assumed: as on h100-ib}
