# The config announces MTP modules, but no checkpoint holds them.
extends: mixtral
let:
  qk_norm: use_qk_norm ?? true
modules:
  qk_norms: # each spans all heads, and so is split with them
    - {tensor: q_norm.weight, shape: [heads * head_dim], split: column, head_size: head_dim}
    - {tensor: k_norm.weight, shape: [kv_heads * head_dim], split: kv-heads, head_size: head_dim}
  router:
    - {tensor: gate.weight, shape: [experts, hidden_size], fp32: true}
    - {tensor: e_score_correction_bias, shape: [experts], fp32: true, buffer: true}
