cluster:
  moe:
    local_cost: {value: 14us, fitted: "mori's IntraNode kernels at 128 tokens on MI355X (ROCm/mori)"}
    direct_cost: {value: 25us, fitted: "DeepEP's low-latency kernels at EP16 on H800 (deepseek-ai/DeepEP)"}
    forwarded_cost: {value: 107us, fitted: "DeepEP V2 at EP16 and 128 tokens, posted by the GPU on p5en (whn09/ep-benchmarks-efa)"}
