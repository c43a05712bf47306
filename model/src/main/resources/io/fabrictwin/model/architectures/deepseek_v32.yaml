extends: deepseek_v3
let:
  indexed: true
