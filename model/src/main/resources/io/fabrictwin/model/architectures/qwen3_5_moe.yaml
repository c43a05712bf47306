extends: qwen3_5
let:
  sparse: true
modules:
  routed_experts:
    - {use: stacked_experts}
