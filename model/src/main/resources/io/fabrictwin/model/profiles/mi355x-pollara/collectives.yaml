cluster:
  collectives:
    library: {value: rccl, datasheet: RCCL 2.27}
    channels:
      one_node: {value: [8, 8, 16, 24, 40, 60, 84, 112], datasheet: "RCCL's logs on family B for 2, 4 and 8 GPUs; the others lie between"}
      multi_node: {value: [8, 8, 24, 32, 40, 48, 56, 64], datasheet: "RCCL's logs on family B for 1, 2, 4 and 8 GPUs; the others lie between"}
    launch_cost: {value: 9us, assumed: first guess}
    network_latency: {value: 1.5us, assumed: first guess}
    last_pass: {value: 0.25, assumed: first guess}
    ll:
      channel_rate: {value: 5GB/s, assumed: first guess}
      step_cost: {value: 1.15us, assumed: first guess}
      hop_cost: {value: 0.4us, assumed: "RCCL's tuning constant for a tree's hop, less the link's latency"}
    ll128:
      channel_rate: {value: 7GB/s, assumed: first guess}
      step_cost: {value: 1.15us, assumed: first guess}
      hop_cost: {value: 0.4us, assumed: "RCCL's tuning constant for a tree's hop, less the link's latency"}
    simple:
      channel_rate: {value: 6.14GB/s, assumed: first guess}
      step_cost: {value: 1.3us, assumed: first guess}
      flush_latency: {value: 10us, assumed: first guess}
    p2p:
      local_channels: {value: 8, datasheet: "RCCL's source: 4 for each xGMI link, doubled in one node"}
      network_channels: {value: 2, datasheet: RCCL's source}
      channel_rate: {value: 6.3GB/s, assumed: first guess}
      network_channel_rate: {value: 6.3GB/s, assumed: first guess}
      peer_cost: {value: 2.4us, assumed: first guess}
