extends: decoder
let:
  window: sliding_window ?? 0
