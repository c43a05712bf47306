description: For closed forms. One GPU a node, and no cost, header or limit but the port's rate and one latency.
cluster:
  gpus_per_node: {value: 1, assumed: by definition}
  nic:
    pipelines: {value: 1, assumed: by definition}
    port_rate: {value: 50GB/s, assumed: by definition}
    latency: {value: 2us, assumed: by definition}
