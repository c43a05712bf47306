description: 8 Ascend 910B NPUs a node in a full HCCS mesh, each with a 200 Gb/s RoCE port. Every value is assumed.
cluster:
  gpus_per_node: {value: 8, assumed: an Atlas 800T A2 server}
  gpu:
    memory: {value: 64GiB, assumed: commonly quoted for the 910B}
    memory_rate: {value: 1.6TB/s, assumed: commonly quoted for the 910B}
    flops: {value: 320TFLOP/s, assumed: commonly quoted for the 910B}
  interconnect:
    kind: {value: xgmi, assumed: "HCCS is a full mesh of links, as xGMI is"}
    rate: {value: 28GB/s, assumed: "half of the 56 GB/s quoted for a link, both ways"}
    latency: {value: 1us, assumed: not measured}
  host:
    post_cost: {value: 200ns, assumed: not measured}
  nic:
    port_rate: {value: 200Gb/s, assumed: the RoCE port on each NPU}
    mtu: {value: 4096, assumed: RoCE v2 with jumbo frames}
    header_bytes: {value: 82, assumed: RoCE v2 over IPv4}
    wqe_cost: {value: 200ns, assumed: not measured}
    latency: {value: 4us, assumed: not measured}
    ack_latency: {value: 3us, assumed: not measured}
    send_queue_depth: {value: 512, assumed: as NCCL's}
    max_write: {value: 2GiB, assumed: RC queue pairs}
    delivery: {value: in-order, assumed: RC queue pairs}
