# Three layers in four have linear attention, a gated delta net.
extends: qwen3_moe
let:
  output_gate: attn_output_gate ?? true
  attends: layer_types[layer] == 'full_attention' if has(layer_types) else (layer + 1) % (full_attention_interval ?? 4) == 0
  key_heads: linear_num_key_heads
  value_heads: linear_num_value_heads
  keys: key_heads * linear_key_head_dim
  values: value_heads * linear_value_head_dim
  mtp_layers: 1 # the checkpoints hold one, though no field says so
modules:
  root:
    - {use: text, as: model}
    - {use: head}
    - {use: mtp, as: mtp, if: mtp_layers > 0, section: mtp, stage: last}
  mixer:
    - {use: attention, as: self_attn, if: attends}
    - {use: delta_net, as: linear_attn, if: not attends}
  delta_net:
    - {use: delta_inputs}
    - tensor: conv1d.weight
      shape: [2 * keys + values, 1, linear_conv_kernel_dim]
      split: column
      parts: [keys, keys, values]
      head_size: [linear_key_head_dim, linear_key_head_dim, linear_value_head_dim]
    - {tensor: A_log, shape: [value_heads], split: column, head_size: 1}
    - {tensor: dt_bias, shape: [value_heads], split: column, head_size: 1}
    - {tensor: norm.weight, shape: [linear_value_head_dim]}
    - {linear: out_proj, shape: [hidden_size, values], split: row, head_size: linear_value_head_dim}
  delta_inputs: # each is laid out key head by key head
    - {linear: in_proj_qkvz, shape: [2 * (keys + values), hidden_size], split: column, head_size: 2 * (keys + values) / key_heads}
    - {tensor: in_proj_ba.weight, shape: [2 * value_heads, hidden_size], split: column, head_size: 2 * value_heads / key_heads}
  moe:
    - {tensor: gate.weight, shape: [experts, hidden_size]}
    - {use: routed_experts}
    - {use: mlp, as: shared_expert, with: {width: shared_expert_intermediate_size}}
    - {tensor: shared_expert_gate.weight, shape: [1, hidden_size]}
  mtp:
    - {use: layer, as: 'layers.{layer}', count: mtp_layers, with: {attends: true}}
    - {use: norm, as: pre_fc_norm_embedding}
    - {use: norm, as: pre_fc_norm_hidden}
    - {use: norm, as: norm}
    - {tensor: fc.weight, shape: [hidden_size, 2 * hidden_size]}
