extends: qwen2
let:
  merged: hidden_size * vision_config.spatial_merge_size * vision_config.spatial_merge_size
  channels: vision_config.in_channels ?? vision_config.in_chans ?? 3
modules:
  root:
    - {use: text, as: model.language_model}
    - {use: head}
    - use: vision
      as: model.visual
      if: has(vision_config)
      section: vision
      stage: first
      with: {hidden_size: vision_config.hidden_size, width: vision_config.intermediate_size, mlp_bias: true}
  vision:
    - {use: patches}
    - {use: vision_block, as: 'blocks.{layer}', count: vision_config.depth}
    - {use: norm, as: merger.ln_q}
    - {linear: merger.mlp.0, shape: [merged, merged], split: column, bias: true}
    - {linear: merger.mlp.2, shape: [vision_config.out_hidden_size, merged], split: row, bias: true}
  patches:
    - tensor: patch_embed.proj.weight
      shape: [hidden_size, channels, vision_config.temporal_patch_size, vision_config.patch_size, vision_config.patch_size]
  vision_block:
    - {use: norm, as: norm1}
    - {use: norm, as: norm2}
    - {use: vision_attention, as: attn}
    - {use: mlp, as: mlp}
  vision_attention:
    - linear: qkv
      shape: [3 * hidden_size, hidden_size]
      split: column
      parts: [hidden_size, hidden_size, hidden_size]
      head_size: hidden_size / vision_config.num_heads
      bias: true
    - {linear: proj, shape: [hidden_size, hidden_size], split: row, head_size: hidden_size / vision_config.num_heads, bias: true}
