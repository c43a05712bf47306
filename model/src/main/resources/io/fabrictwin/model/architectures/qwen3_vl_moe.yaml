extends: [qwen3_vl, qwen3_moe]
modules:
  routed_experts:
    - {use: stacked_experts}
