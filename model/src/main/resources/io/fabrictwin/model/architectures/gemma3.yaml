extends: gemma3_text
let:
  patch: vision_config.patch_size
  patches: vision_config.image_size / patch
modules:
  root:
    - {require: not has(audio_config), field: audio_config, says: an audio tower is not described}
    - {use: text, as: model.language_model}
    - {use: head}
    - use: vision
      as: model
      if: has(vision_config)
      section: vision
      stage: first
      with:
        text_size: hidden_size
        hidden_size: vision_config.hidden_size
        width: vision_config.intermediate_size
        heads: vision_config.num_attention_heads
  vision:
    - {require: not vision_config.vision_use_head, field: vision_config.vision_use_head, says: that head is not described}
    - {tensor: vision_tower.embeddings.patch_embedding.weight, shape: [hidden_size, 3, patch, patch]}
    - {tensor: vision_tower.embeddings.patch_embedding.bias, shape: [hidden_size]}
    - {tensor: vision_tower.embeddings.position_embedding.weight, shape: [patches * patches, hidden_size]}
    - {use: vision_layer, as: 'vision_tower.encoder.layers.{layer}', count: vision_config.num_hidden_layers}
    - {use: layer_norm, as: vision_tower.post_layernorm}
    - {tensor: multi_modal_projector.mm_input_projection_weight, shape: [hidden_size, text_size]}
    - {use: norm, as: multi_modal_projector.mm_soft_emb_norm}
  vision_layer:
    - {use: layer_norm, as: layer_norm1}
    - {linear: self_attn.q_proj, shape: [hidden_size, hidden_size], split: column, head_size: hidden_size / heads, bias: true}
    - {linear: self_attn.k_proj, shape: [hidden_size, hidden_size], split: column, head_size: hidden_size / heads, bias: true}
    - {linear: self_attn.v_proj, shape: [hidden_size, hidden_size], split: column, head_size: hidden_size / heads, bias: true}
    - {linear: self_attn.out_proj, shape: [hidden_size, hidden_size], split: row, head_size: hidden_size / heads, bias: true}
    - {use: layer_norm, as: layer_norm2}
    - {linear: mlp.fc1, shape: [width, hidden_size], split: column, bias: true}
    - {linear: mlp.fc2, shape: [hidden_size, width], split: row, bias: true}
