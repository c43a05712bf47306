# Multi-head latent attention.
extends: glm4_moe
let:
  qk_dim: qk_nope_head_dim + qk_rope_head_dim
  kv_dim: qk_nope_head_dim + v_head_dim
  low_rank_query: not is_null(q_lora_rank)
  indexed: false
  score_width: heads * (qk_dim + v_head_dim)
  cache_width: kv_lora_rank + qk_rope_head_dim
  cache_heads: 1
modules:
  attention:
    - {linear: q_proj, shape: [heads * qk_dim, hidden_size], split: column, head_size: qk_dim, if: not low_rank_query}
    - {use: query, if: low_rank_query}
    - {linear: kv_a_proj_with_mqa, shape: [kv_lora_rank + qk_rope_head_dim, hidden_size], bias: attention_bias}
    - {tensor: kv_a_layernorm.weight, shape: [kv_lora_rank]}
    - {linear: kv_b_proj, shape: [heads * kv_dim, kv_lora_rank], split: column, head_size: kv_dim}
    - {linear: o_proj, shape: [hidden_size, heads * v_head_dim], split: row, head_size: v_head_dim, bias: attention_bias}
    - {use: indexer, as: indexer, if: indexed}
  query:
    - {linear: q_a_proj, shape: [q_lora_rank, hidden_size], bias: attention_bias}
    - {tensor: q_a_layernorm.weight, shape: [q_lora_rank]}
    - {linear: q_b_proj, shape: [heads * qk_dim, q_lora_rank], split: column, head_size: qk_dim}
  indexer:
    - {linear: wq_b, shape: [index_n_heads * index_head_dim, q_lora_rank]}
    - {linear: wk, shape: [index_head_dim, hidden_size]}
    - {use: layer_norm, as: k_norm, with: {hidden_size: index_head_dim}}
    - {tensor: weights_proj.weight, shape: [index_n_heads, hidden_size]}
