extends: qwen2
let:
  mtp_layers: num_nextn_predict_layers ?? 0
modules:
  root:
    - {use: text, as: model}
    - {use: head}
    - {use: mtp, as: 'model.mtp_layers.{layer}', count: mtp_layers, section: mtp, stage: last}
  mtp:
    - {use: layer}
    - {use: norm, as: token_layernorm}
    - {use: norm, as: hidden_layernorm}
    - {use: norm, as: final_layernorm}
    - {tensor: input_proj.weight, shape: [hidden_size, 2 * hidden_size]}
