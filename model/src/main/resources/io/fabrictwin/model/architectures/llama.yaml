extends: decoder
let:
  kv_heads: num_key_value_heads ?? heads
  qkv_bias: attention_bias
  o_bias: attention_bias
  mlp_bias: mlp_bias
