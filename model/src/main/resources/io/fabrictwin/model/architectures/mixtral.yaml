extends: mistral
let:
  experts: num_local_experts
modules:
  feed_forward:
    - {use: router, as: block_sparse_moe}
    - {use: expert, as: 'block_sparse_moe.experts.{expert}', count: experts}
  router:
    - {tensor: gate.weight, shape: [experts, hidden_size]}
  expert:
    - {linear: w1, shape: [width, hidden_size], split: column}
    - {linear: w3, shape: [width, hidden_size], split: column}
    - {linear: w2, shape: [hidden_size, width], split: row}
