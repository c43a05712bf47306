# DeepSeek's experts and MTP, with ordinary attention.
extends: decoder
let:
  qkv_bias: attention_bias
  qk_norm: use_qk_norm
  experts: n_routed_experts
  sparse: layer >= first_k_dense_replace and layer % (moe_layer_freq ?? 1) == 0
  shared_width: (n_shared_experts ?? 0) * expert_width
  router_bias: true
  mtp_layers: num_nextn_predict_layers ?? 0
  mtp_copies: true
modules:
  root:
    - {use: text, as: model}
    - {use: head}
    - {use: mtp, as: 'model.layers.{layer}', first: layers, count: mtp_layers, section: mtp, stage: last}
  moe:
    - {tensor: gate.weight, shape: [experts, hidden_size]}
    - {tensor: gate.e_score_correction_bias, shape: [experts], fp32: true, buffer: true, if: router_bias}
    - {use: routed_experts}
    - {use: mlp, as: shared_experts, with: {width: shared_width}, if: shared_width > 0}
  mtp:
    - {use: layer}
    - {use: norm, as: enorm}
    - {use: norm, as: hnorm}
    - {use: norm, as: shared_head.norm}
    - {tensor: eh_proj.weight, shape: [hidden_size, 2 * hidden_size]}
    - {tensor: embed_tokens.weight, shape: [vocab_size, hidden_size], split: vocabulary, buffer: true, if: mtp_copies}
    - {tensor: shared_head.head.weight, shape: [vocab_size, hidden_size], split: vocabulary, buffer: true, if: mtp_copies}
