extends: qwen2_5_vl
let:
  qkv_bias: attention_bias
  o_bias: attention_bias
  qk_norm: true
modules:
  vision:
    - {use: patches}
    - {tensor: patch_embed.proj.bias, shape: [hidden_size]}
    - {tensor: pos_embed.weight, shape: [vision_config.num_position_embeddings, hidden_size]}
    - {use: vision_block, as: 'blocks.{layer}', count: vision_config.depth}
    - {use: merger, as: merger, with: {normed: hidden_size}}
    - {use: merger, as: 'deepstack_merger_list.{layer}', count: len(vision_config.deepstack_visual_indexes), with: {normed: merged}}
  vision_block:
    - {use: layer_norm, as: norm1}
    - {use: layer_norm, as: norm2}
    - {use: vision_attention, as: attn}
    - {linear: mlp.linear_fc1, shape: [width, hidden_size], split: column, bias: true}
    - {linear: mlp.linear_fc2, shape: [hidden_size, width], split: row, bias: true}
  merger:
    - {use: layer_norm, as: norm, with: {hidden_size: normed}}
    - {linear: linear_fc1, shape: [merged, merged], split: column, bias: true}
    - {linear: linear_fc2, shape: [vision_config.out_hidden_size, merged], split: row, bias: true}
