# What most families share: grouped-query attention and a gated MLP, each behind a norm.
let:
  layers: num_hidden_layers
  heads: num_attention_heads
  kv_heads: heads if is_null(num_key_value_heads) else num_key_value_heads
  head_dim: head_dim ?? hidden_size / heads
  tied: tie_word_embeddings
  width: intermediate_size
  qkv_bias: false
  o_bias: false
  mlp_bias: false
  qk_norm: false
  output_gate: false
  value_proj: true
  gated: true
  sparse: false
  top_k: num_experts_per_tok
  expert_width: moe_intermediate_size
  # For compute and the KV cache, layer by layer.
  blocks: 2
  attends: true
  score_width: 2 * heads * head_dim
  cache_width: 2 * kv_heads * head_dim
  cache_heads: kv_heads
  window: 0
modules:
  root:
    - {use: text, as: model}
    - {use: head}
  text:
    - {require: layers > 0, field: num_hidden_layers, says: a model needs a layer}
    - {use: embedding, stage: first, if: not tied}
    - {use: embedding, stage: first-and-last, if: tied}
    - {use: layer, as: 'layers.{layer}', count: layers}
    - {use: final_norm, stage: last}
  embedding:
    - {tensor: embed_tokens.weight, shape: [vocab_size, hidden_size], split: vocabulary}
  final_norm:
    - {use: norm, as: norm}
  head:
    - {tensor: lm_head.weight, shape: [vocab_size, hidden_size], split: vocabulary, stage: last, if: not tied}
  layer:
    - {use: norm, as: input_layernorm}
    - {use: mixer}
    - {use: norm, as: post_attention_layernorm}
    - {use: feed_forward}
  norm:
    - {tensor: weight, shape: [hidden_size]}
  layer_norm:
    - {tensor: weight, shape: [hidden_size]}
    - {tensor: bias, shape: [hidden_size]}
  mixer:
    - {use: attention, as: self_attn}
  attention:
    - {require: heads % kv_heads == 0, field: num_key_value_heads, says: 'it must divide the {heads} attention heads'}
    - require: has(head_dim) or head_dim * heads == hidden_size or head_dim != hidden_size / heads
      field: hidden_size
      says: its {heads} attention heads do not divide it; add head_dim
    - {use: query, with: {query_dim: 2 * head_dim if output_gate else head_dim}}
    - {linear: k_proj, shape: [kv_heads * head_dim, hidden_size], split: kv-heads, head_size: head_dim, bias: qkv_bias}
    - {linear: v_proj, shape: [kv_heads * head_dim, hidden_size], split: kv-heads, head_size: head_dim, bias: qkv_bias, if: value_proj}
    - {linear: o_proj, shape: [hidden_size, heads * head_dim], split: row, head_size: head_dim, bias: o_bias}
    - {use: qk_norms, if: qk_norm}
  query:
    - {linear: q_proj, shape: [heads * query_dim, hidden_size], split: column, head_size: query_dim, bias: qkv_bias}
  qk_norms:
    - {tensor: q_norm.weight, shape: [head_dim]}
    - {tensor: k_norm.weight, shape: [head_dim]}
  feed_forward:
    - {use: mlp, as: mlp, if: not sparse}
    - {use: moe, as: mlp, if: sparse}
  mlp:
    - {linear: gate_proj, shape: [width, hidden_size], split: column, bias: mlp_bias, if: gated}
    - {linear: up_proj, shape: [width, hidden_size], split: column, bias: mlp_bias}
    - {linear: down_proj, shape: [hidden_size, width], split: row, bias: mlp_bias}
  moe:
    - {tensor: gate.weight, shape: [experts, hidden_size]}
    - {use: routed_experts}
  routed_experts:
    - {use: mlp, as: 'experts.{expert}', count: experts, with: {width: expert_width}}
  stacked_experts:
    - linear: experts.gate_up_proj
      shape: [2 * expert_width, hidden_size]
      split: column
      parts: [expert_width, expert_width]
      stacked: experts
      transposed: input_first
    - {linear: experts.down_proj, shape: [hidden_size, expert_width], split: row, stacked: experts, transposed: input_first}
