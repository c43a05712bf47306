extends: decoder
let:
  qkv_bias: attention_bias
  o_bias: attention_bias
  qk_norm: true
