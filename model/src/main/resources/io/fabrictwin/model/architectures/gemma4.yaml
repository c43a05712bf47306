# Global layers have heads of their own size, and may use K as V. Experts stand beside the dense MLP.
extends: gemma3
let:
  value_proj: sliding or not attention_k_eq_v
  kv_heads: num_key_value_heads if value_proj else num_global_key_value_heads
  head_dim: head_dim if sliding else global_head_dim
  experts: num_experts
  top_k: top_k_experts
  vision_head: vision_config.head_dim
modules:
  feed_forward:
    - require: (hidden_size_per_layer_input ?? 0) == 0 and (num_kv_shared_layers ?? 0) == 0
      says: embeddings for each layer (hidden_size_per_layer_input) and shared KV layers are not described; give workload.architecture
    - {use: mlp, as: mlp}
    - {use: moe, if: enable_moe_block}
    - {tensor: layer_scalar, shape: [1], buffer: true}
  moe:
    - {tensor: router.scale, shape: [hidden_size]}
    - {tensor: router.per_expert_scale, shape: [experts]}
    - {tensor: router.proj.weight, shape: [experts, hidden_size]}
    - {use: stacked_experts}
    - {use: norm, as: post_feedforward_layernorm_1}
    - {use: norm, as: post_feedforward_layernorm_2}
    - {use: norm, as: pre_feedforward_layernorm_2}
  vision:
    - {tensor: vision_tower.patch_embedder.position_embedding_table, shape: [2, vision_config.position_embedding_size, hidden_size]}
    - {tensor: vision_tower.patch_embedder.input_proj.weight, shape: [hidden_size, 3 * patch * patch]}
    - {use: vision_layer, as: 'vision_tower.encoder.layers.{layer}', count: vision_config.num_hidden_layers}
    - {tensor: vision_tower.std_bias, shape: [hidden_size], buffer: true, if: vision_config.standardize}
    - {tensor: vision_tower.std_scale, shape: [hidden_size], buffer: true, if: vision_config.standardize}
    - {tensor: embed_vision.embedding_projection.weight, shape: [text_size, hidden_size]}
  vision_layer: # engines run this tower whole on every rank
    - {use: four_norms}
    - {linear: self_attn.q_proj.linear, shape: [heads * vision_head, hidden_size]}
    - {linear: self_attn.k_proj.linear, shape: [vision_config.num_key_value_heads * vision_head, hidden_size]}
    - {linear: self_attn.v_proj.linear, shape: [vision_config.num_key_value_heads * vision_head, hidden_size]}
    - {linear: self_attn.o_proj.linear, shape: [hidden_size, heads * vision_head]}
    - {use: qk_norms, as: self_attn, with: {head_dim: vision_head}}
    - {linear: mlp.gate_proj.linear, shape: [width, hidden_size]}
    - {linear: mlp.up_proj.linear, shape: [width, hidden_size]}
    - {linear: mlp.down_proj.linear, shape: [hidden_size, width]}
