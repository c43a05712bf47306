extends: deepseek_v32
let:
  mtp_copies: false
