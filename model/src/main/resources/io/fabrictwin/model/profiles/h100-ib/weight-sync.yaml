cluster:
  weight_sync:
    call_latency: {value: 500us, assumed: a Ray actor call between nodes}
    gloo_latency: {value: 300us, assumed: a gloo gather of small objects over TCP}
    convert_cost: {value: 50us, tuned: "on miles' broadcast of Qwen3-30B-A3B (radixark/miles)"}
    quantize_cost: {value: 20us, assumed: a few kernel launches from Python}
    sglang:
      load_cost: {value: 10us, tuned: "on miles' broadcast of GLM-4.5-Air (radixark/miles)"}
    vllm:
      load_cost: {value: 155us, tuned: "on the broadcast of Qwen3-235B-A22B (MoonshotAI/checkpoint-engine)"}
