# Each layer is one norm and one mixer: Mamba 2, attention, an MLP or experts.
extends: llama
let:
  layers: num_hidden_layers ?? len(hybrid_override_pattern)
  head_dim: head_dim ?? attention_head_dim ?? hidden_size / heads
  gated: false
  blocks: 1
  mamba: hybrid_override_pattern[layer] == 'M'
  attends: hybrid_override_pattern[layer] == '*'
  dense: hybrid_override_pattern[layer] == '-'
  sparse: hybrid_override_pattern[layer] == 'E'
  experts: n_routed_experts
  inner: mamba_num_heads * mamba_head_dim
  states: n_groups * ssm_state_size
modules:
  embedding:
    - {tensor: embeddings.weight, shape: [vocab_size, hidden_size], split: vocabulary}
  final_norm:
    - {use: norm, as: norm_f}
  layer:
    - {require: mamba or attends or dense or sparse, field: hybrid_override_pattern, says: 'its letters must be M, *, - and E'}
    - {use: norm, as: norm}
    - {use: mamba, as: mixer, if: mamba}
    - {use: attention, as: mixer, if: attends}
    - {use: mlp, as: mixer, if: dense}
    - {use: moe, as: mixer, if: sparse}
  mamba: # B and C go by groups, which ranks share as they share KV heads
    - {tensor: A_log, shape: [mamba_num_heads], split: column, head_size: 1}
    - {tensor: D, shape: [mamba_num_heads], split: column, head_size: 1}
    - {tensor: dt_bias, shape: [mamba_num_heads], split: column, head_size: 1}
    - linear: in_proj
      shape: [2 * inner + 2 * states + mamba_num_heads, hidden_size]
      split: kv-heads
      parts: [inner, inner, states, states, mamba_num_heads]
      head_size: [mamba_head_dim, mamba_head_dim, ssm_state_size, ssm_state_size, 1]
      bias: use_bias
    - &convolution
      tensor: conv1d.weight
      shape: [inner + 2 * states, 1, conv_kernel]
      split: kv-heads
      parts: [inner, states, states]
      head_size: [mamba_head_dim, ssm_state_size, ssm_state_size]
    - {<<: *convolution, tensor: conv1d.bias, shape: [inner + 2 * states], if: (use_conv_bias if has(use_conv_bias) else true)}
    - {tensor: norm.weight, shape: [inner], split: column, head_size: mamba_head_dim}
    - {linear: out_proj, shape: [hidden_size, inner], split: row, head_size: mamba_head_dim, bias: use_bias}
  moe:
    - {require: not has(moe_latent_size), field: moe_latent_size, says: latent experts are not described; give workload.architecture}
    - {tensor: gate.weight, shape: [experts, hidden_size]}
    - {tensor: gate.e_score_correction_bias, shape: [experts], fp32: true, buffer: true}
    - {use: routed_experts}
    - {use: mlp, as: shared_experts, with: {width: moe_shared_expert_intermediate_size}}
