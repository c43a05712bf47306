cluster:
  collectives:
    library: {value: rccl, datasheet: RCCL 2.27}
    channels:
      one_node: {value: [8, 8, 16, 24, 40, 60, 84, 112], datasheet: "RCCL's logs on family B for 2, 4 and 8 GPUs; the others lie between"}
      multi_node: {value: [8, 8, 24, 32, 40, 48, 56, 64], datasheet: "RCCL's logs on family B for 1, 2, 4 and 8 GPUs; the others lie between"}
    launch_cost: {value: 10us, assumed: first guess}
    ll:
      channel_rate: {value: 2GB/s, assumed: first guess}
      step_cost: {value: 0.7us, assumed: first guess}
    ll128:
      channel_rate: {value: 4.8GB/s, assumed: first guess}
      step_cost: {value: 0.7us, assumed: first guess}
    simple:
      channel_rate: {value: 5.46GB/s, assumed: first guess}
      step_cost: {value: 0.8us, assumed: first guess}
    p2p:
      channels: {value: 64, datasheet: RCCL's source}
      network_channels: {value: 8, assumed: first guess}
      channel_rate: {value: 6.3GB/s, assumed: first guess}
      network_channel_rate: {value: 6.3GB/s, assumed: first guess}
      peer_cost: {value: 2.4us, assumed: first guess}
