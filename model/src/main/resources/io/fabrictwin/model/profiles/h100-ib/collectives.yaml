cluster:
  interconnect:
    rate: {value: 365GB/s, assumed: first guess}
  collectives:
    library: {value: nccl, datasheet: NCCL 2.28}
    channels:
      one_node: {value: [24], datasheet: "NCCL's source: 12 rings on Hopper's NVSwitch, each doubled"}
      multi_node: {value: [4, 8, 12, 16], datasheet: "NCCL's source: a ring for each NIC, doubled, and doubled again below 16"}
    launch_cost: {value: 6us, assumed: first guess}
    network_latency: {value: 2us, assumed: first guess}
    ll:
      channel_rate: {value: 5.9GB/s, assumed: first guess}
      step_cost: {value: 0.1us, assumed: first guess}
    ll128:
      channel_rate: {value: 18.35GB/s, assumed: first guess}
      step_cost: {value: 1us, assumed: first guess}
    simple:
      channel_rate: {value: 22.5GB/s, assumed: first guess}
      step_cost: {value: 3us, assumed: first guess}
      flush_latency: {value: 5us, assumed: first guess}
    nvls:
      efficiency: {value: 0.86, assumed: first guess}
      sync_cost: {value: 10us, assumed: first guess}
    p2p:
      channels: {value: 32, datasheet: "NCCL's source: the channels, rounded up to a power of two"}
      network_channels: {value: 2, datasheet: NCCL_NCHANNELS_PER_NET_PEER's default}
      channel_rate: {value: 20.5GB/s, assumed: first guess}
      network_channel_rate: {value: 12.4GB/s, assumed: first guess}
      peer_cost: {value: 2us, assumed: first guess}
