cluster:
  proxy:
    gin_post_cost: {value: 1.87us, fitted: "DeepEP V2's dispatch at EP16 and 128 tokens, by proxy on p5en (whn09/ep-benchmarks-efa)"}
