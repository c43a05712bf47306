extends: deepseek_v3
let:
  router_bias: false
