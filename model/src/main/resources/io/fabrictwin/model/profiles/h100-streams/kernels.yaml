# This project's own kernels. Their buffers fit in the L2 cache, so memory_rate is that cache's.
cluster:
  gpu:
    memory_rate: {value: 8478GB/s, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
  kernels:
    barrier_cost: {value: 335.38ns, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    contention_cost: {value: 1.612ns, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    dispatch_cost: {value: 179.48ns, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    all_gather_cost: {value: 1.1081us, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    reduce_scatter_cost: {value: 1.2223us, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    one_stage_cost: {value: 1.2167us, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    two_stage_cost: {value: 2.1938us, fitted: "twin run on one H100, 2 and 4 ranks (latency.csv)"}
    producer_cost: {value: 1.2952us, fitted: "twin run on one H100, 2 and 4 ranks (around-the-call.csv)"}
    helper_cost: {value: 1.7055us, fitted: "twin run on one H100, 2 and 4 ranks (around-the-call.csv)"}
    rmsnorm_cost: {value: 3.7188us, fitted: "twin run on one H100, 2 and 4 ranks (around-the-call.csv)"}
calibration:
  - sources: ["latency.csv"]
    workloads: ["custom-collective"]
    bytes: [28672, 1048576]
    ranks: [2, 4]
    nodes: [1, 1]
    degrees_of_freedom: 24
    scatter: [{up_to: 28672, spread: 3.04%}, {up_to: 1048576, spread: 4.09%}]
    shift: 10.3%
    parameters:
      cluster.gpu.memory_rate: {value: 8478GB/s, low: 7103GB/s, high: 10513GB/s, slower: 7751GB/s}
      cluster.kernels.barrier_cost: {value: 335.38ns, low: 240.19ns, high: 430.58ns, slower: 381.51ns}
      cluster.kernels.contention_cost: {value: 1.612ns, low: 1.004ns, high: 2.22ns, slower: 1.907ns}
      cluster.kernels.dispatch_cost: {value: 179.48ns, low: 137.95ns, high: 221.02ns, slower: 199.61ns}
      cluster.kernels.all_gather_cost: {value: 1.1081us, low: 947.49ns, high: 1.2687us, slower: 1.1859us}
      cluster.kernels.reduce_scatter_cost: {value: 1.2223us, low: 1.0572us, high: 1.3874us, slower: 1.3023us}
      cluster.kernels.one_stage_cost: {value: 1.2167us, low: 1.0477us, high: 1.3857us, slower: 1.2986us}
      cluster.kernels.two_stage_cost: {value: 2.1938us, low: 1.9644us, high: 2.4233us, slower: 2.305us}
    rows: >-
      866f979f 9d6f0b06 480fd9eb 43785b24 ffac602c c630d9d6 be974a86 0302c1dc 2369aa48 113ba40f 9eb0150f 6a0a54fe
      852ff57f 7ae23641 58d01f17 3bf5eeeb a602279f 1011f2f8 7efe6caa 83117d08 77f9e392 1a08af4f 31b6d1a5 14d5c05f
      98352d7b a5bf4947 c6445622 e3cf992a 82ab5e4a 97a6d67e
  - sources: ["around-the-call.csv"]
    workloads: ["custom-collective"]
    bytes: [28672, 28672]
    ranks: [2, 4]
    nodes: [1, 1]
    degrees_of_freedom: 3
    scatter: [{up_to: 28672, spread: 3.07%}]
    shift: 2.35%
    parameters:
      cluster.kernels.producer_cost: {value: 1.2952us, low: 991.32ns, high: 1.5991us, slower: 1.3907us}
      cluster.kernels.helper_cost: {value: 1.7055us, low: 1.3722us, high: 2.0388us, slower: 1.8102us}
      cluster.kernels.rmsnorm_cost: {value: 3.7188us, low: 3.2733us, high: 4.1643us, slower: 3.8588us}
    rows: >-
      45723a91 6a54b70e 8e793752 18a5f932 556f5ac7 64b980ee
