cluster:
  interconnect:
    rate: {value: 362GB/s, assumed: first guess}
  collectives:
    library: {value: nccl, datasheet: NCCL 2.29}
    channels:
      one_node: {value: [24], datasheet: "NCCL's source: 12 rings on Hopper's NVSwitch, each doubled"}
      multi_node: {value: [4, 8, 12, 16], datasheet: "NCCL's source: a ring for each NIC, doubled, and doubled again below 16"}
    launch_cost: {value: 7us, assumed: first guess}
    network_latency: {value: 4us, assumed: first guess}
    network_efficiency: {value: 0.97, assumed: first guess}
    last_pass: {value: 0.25, assumed: "as on mi355x-pollara"}
    ll:
      channel_rate: {value: 5.9GB/s, assumed: first guess}
      step_cost: {value: 0.3us, assumed: first guess}
      hop_cost: {value: 0.3us, assumed: "NCCL's tuning constant for a tree's hop, less the link's latency"}
    ll128:
      channel_rate: {value: 18.35GB/s, datasheet: "NCCL's tuning constant for Hopper: 36.7 GB/s for two channels"}
      step_cost: {value: 1.6us, assumed: "NCCL's tuning constant for a ring's hop, less the link's latency"}
      hop_cost: {value: 0.95us, assumed: "NCCL's tuning constant for a tree's hop, less the link's latency"}
    simple:
      channel_rate: {value: 25GB/s, assumed: "NCCL lays its rings out for 24 GB/s a channel"}
      step_cost: {value: 3us, assumed: first guess}
      flush_latency: {value: 5us, assumed: first guess}
    nvls:
      efficiency: {value: 0.86, assumed: first guess}
      channel_rate: {value: 18GB/s, assumed: first guess}
      tree_channel_rate: {value: 16.5GB/s, assumed: first guess}
      sync_cost: {value: 10us, assumed: first guess}
    p2p:
      local_channels: {value: 32, datasheet: "NCCL's source: two for each NVLink, up to all the channels"}
      network_channels: {value: 4, datasheet: "NCCL's source: enough for the NIC's rate at 14 GB/s each"}
      channel_rate: {value: 20.5GB/s, assumed: first guess}
      network_channel_rate: {value: 14GB/s, datasheet: NCCL_P2P_PER_CHANNEL_NET_BW's default}
      network_efficiency: {value: 0.9, assumed: first guess}
      peer_cost: {value: 2us, assumed: first guess}
