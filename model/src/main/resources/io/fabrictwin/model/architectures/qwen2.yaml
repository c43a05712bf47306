extends: decoder
let:
  qkv_bias: true
