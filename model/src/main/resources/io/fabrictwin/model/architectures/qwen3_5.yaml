extends: [qwen3_vl, qwen3_next]
let:
  sparse: false
  mtp_layers: mtp_num_hidden_layers ?? 0
modules:
  root:
    - {require: not mtp_use_dedicated_embeddings, field: mtp_use_dedicated_embeddings, says: such embeddings are not described}
    - {use: text, as: model.language_model}
    - {use: head}
    - {use: mtp, as: mtp, if: mtp_layers > 0, section: mtp, stage: last}
    - use: vision
      as: model.visual
      if: has(vision_config)
      section: vision
      stage: first
      with: {hidden_size: vision_config.hidden_size, width: vision_config.intermediate_size}
  delta_inputs:
    - linear: in_proj_qkv
      shape: [2 * keys + values, hidden_size]
      split: column
      parts: [keys, keys, values]
      head_size: [linear_key_head_dim, linear_key_head_dim, linear_value_head_dim]
    - {linear: in_proj_z, shape: [values, hidden_size], split: column, head_size: linear_value_head_dim}
    - {tensor: in_proj_b.weight, shape: [value_heads, hidden_size], split: column, head_size: 1}
    - {tensor: in_proj_a.weight, shape: [value_heads, hidden_size], split: column, head_size: 1}
