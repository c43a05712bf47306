extends: llama4_text
let:
  patches: vision_config.image_size / vision_config.patch_size
modules:
  root:
    - {use: text, as: language_model.model}
    - {use: head, as: language_model}
    - use: vision
      if: has(vision_config)
      section: vision
      stage: first
      with:
        text_size: hidden_size
        hidden_size: vision_config.hidden_size
        width: vision_config.intermediate_size
        heads: vision_config.num_attention_heads
        kv_heads: vision_config.num_attention_heads
        head_dim: vision_config.hidden_size / vision_config.num_attention_heads
        qkv_bias: true
        o_bias: true
  vision:
    - {use: tower, as: vision_model}
    - {tensor: multi_modal_projector.linear_1.weight, shape: [text_size, vision_config.vision_output_dim], split: column}
  tower:
    - {tensor: class_embedding, shape: [hidden_size]}
    - {tensor: positional_embedding_vlm, shape: [patches * patches + 1, hidden_size]}
    - tensor: patch_embedding.linear.weight
      shape: [hidden_size, vision_config.num_channels * vision_config.patch_size * vision_config.patch_size]
      split: column
    - {use: layer_norm, as: layernorm_pre}
    - {use: layer_norm, as: layernorm_post}
    - {use: vision_layer, as: 'model.layers.{layer}', count: vision_config.num_hidden_layers}
    - {linear: vision_adapter.mlp.fc1, shape: [vision_config.projector_input_dim, width], split: column}
    - {linear: vision_adapter.mlp.fc2, shape: [vision_config.projector_output_dim, vision_config.projector_output_dim], split: row}
  vision_layer:
    - {use: layer_norm, as: input_layernorm}
    - {use: attention, as: self_attn}
    - {use: layer_norm, as: post_attention_layernorm}
    - {linear: mlp.fc1, shape: [width, hidden_size], split: column, bias: true}
    - {linear: mlp.fc2, shape: [hidden_size, width], split: row, bias: true}
