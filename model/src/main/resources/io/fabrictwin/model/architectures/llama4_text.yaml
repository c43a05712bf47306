extends: decoder
let:
  qkv_bias: attention_bias
  o_bias: attention_bias
  experts: num_local_experts
  expert_width: intermediate_size
  input_first: true
  sparse: layer in moe_layers if has(moe_layers) else (layer + 1) % (interleave_moe_layer_step ?? 1) == 0
  window: 0 if (layer + 1) % 4 == 0 else (attention_chunk_size ?? 0)
modules:
  feed_forward:
    - {use: mlp, as: feed_forward, with: {width: intermediate_size_mlp}, if: not sparse}
    - {use: moe, as: feed_forward, if: sparse}
  moe:
    - {tensor: router.weight, shape: [experts, hidden_size]}
    - {use: stacked_experts}
    - {use: mlp, as: shared_expert}
