# Gemma's published configs leave out the fields that have their class's defaults.
extends: decoder
let:
  heads: num_attention_heads ?? 8
  kv_heads: num_key_value_heads ?? 4
  head_dim: head_dim ?? 256
  vocab_size: vocab_size ?? 262208
  tied: tie_word_embeddings ?? true
  qkv_bias: attention_bias
  o_bias: attention_bias
  qk_norm: true
  sliding: layer_types[layer] == 'sliding_attention' if has(layer_types) else (layer + 1) % (sliding_window_pattern ?? 6) != 0
  window: (sliding_window ?? 4096) if sliding else 0
modules:
  layer:
    - {use: four_norms}
    - {use: mixer}
    - {use: feed_forward}
  four_norms:
    - {use: norm, as: input_layernorm}
    - {use: norm, as: post_attention_layernorm}
    - {use: norm, as: pre_feedforward_layernorm}
    - {use: norm, as: post_feedforward_layernorm}
