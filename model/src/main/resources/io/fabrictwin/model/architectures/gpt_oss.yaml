extends: decoder
let:
  qkv_bias: attention_bias ?? true
  o_bias: qkv_bias
  experts: num_local_experts
  top_k: num_experts_per_tok ?? experts_per_token
  sparse: true
  sliding: layer_types[layer] == 'sliding_attention' if has(layer_types) else layer % 2 == 0
  window: (sliding_window ?? 128) if sliding else 0
modules:
  mixer:
    - {use: attention, as: self_attn}
    - {tensor: self_attn.sinks, shape: [heads], split: column, head_size: 1}
  moe:
    - {tensor: router.weight, shape: [experts, hidden_size]}
    - {tensor: router.bias, shape: [experts]}
    # Gate and up alternate, so their rows stay together in pairs.
    - {linear: experts.gate_up_proj, shape: [2 * width, hidden_size], split: column, head_size: 2, stacked: experts, transposed: true, bias: true}
    - {linear: experts.down_proj, shape: [hidden_size, width], split: row, stacked: experts, transposed: true, bias: true}
