cluster:
  collectives:
    library: {value: rccl, datasheet: RCCL 2.27}
    channels:
      multi_node: {value: [8, 8, 24, 32, 40, 48, 56, 64], assumed: as on mi355x-pollara}
    launch_cost: {value: 10.2us, assumed: as on mi355x-pollara}
    network_latency: {value: 659ns, assumed: as on mi355x-pollara}
    last_pass: {value: 0.35, tuned: "on MI355X logs, as in mi355x-pollara"}
    ll:
      channel_rate: {value: 4.26GB/s, assumed: as on mi355x-pollara}
      step_cost: {value: 1.13us, assumed: as on mi355x-pollara}
      hop_cost: {value: 0.4us, assumed: as on mi355x-pollara}
    ll128:
      channel_rate: {value: 7GB/s, assumed: as on mi355x-pollara}
      step_cost: {value: 1.2us, assumed: as on mi355x-pollara}
      hop_cost: {value: 0.4us, assumed: as on mi355x-pollara}
    simple:
      channel_rate: {value: 6.41GB/s, assumed: as on mi355x-pollara}
      step_cost: {value: 1.14us, assumed: as on mi355x-pollara}
      flush_latency: {value: 10us, tuned: "on MI355X logs, as in mi355x-pollara"}
    p2p:
      local_channels: {value: 8, datasheet: "RCCL's source: 4 for each xGMI link, doubled in one node"}
      network_channels: {value: 2, datasheet: RCCL's source}
      channel_rate: {value: 6.54GB/s, assumed: as on mi355x-pollara}
      network_channel_rate: {value: 6.3GB/s, assumed: as on mi355x-pollara}
      network_efficiency: {value: 0.9, assumed: as on mi355x-pollara}
      peer_cost: {value: 2.47us, assumed: as on mi355x-pollara}
