extends: qwen3
let:
  experts: num_local_experts ?? num_experts
  sparse: experts > 0 and not layer in mlp_only_layers and (layer + 1) % (decoder_sparse_step ?? 1) == 0
