cluster:
  collectives:
    library: {value: nccl, datasheet: "NCCL 2.29, with aws-ofi-nccl"}
    tuner_plugin: {value: aws-p5en, datasheet: aws-ofi-nccl}
    advertised_latency: {value: 35us, datasheet: aws-ofi-nccl on p5en}
    launch_cost: {value: 7.27us, assumed: as on p5-efa}
    network_latency: {value: 6.46us, assumed: as on p5-efa}
    last_pass: {value: 0.35, tuned: "on MI355X logs, as in mi355x-pollara"}
    ll:
      channel_rate: {value: 15.6GB/s, assumed: as on p5-efa}
      step_cost: {value: 0.3us, assumed: as on p5-efa}
      hop_cost: {value: 0.3us, assumed: as on p5-efa}
    ll128:
      channel_rate: {value: 18.35GB/s, datasheet: "NCCL's tuning constant for Hopper: 36.7 GB/s for two channels"}
      step_cost: {value: 1.6us, assumed: as on p5-efa}
      hop_cost: {value: 0.95us, assumed: as on p5-efa}
    simple:
      buffer_size: {value: 8MiB, datasheet: "aws-ofi-nccl sets NCCL_BUFFSIZE on p5 and p5en"}
      channel_rate: {value: 25GB/s, assumed: as on p5-efa}
      step_cost: {value: 3.31us, assumed: as on p5-efa}
      flush_latency: {value: 63.8us, assumed: as on p5-efa}
    nvls:
      chunk: {value: 512KiB, assumed: as on p5-efa}
      efficiency: {value: 0.7, assumed: "what p5-efa reaches, as a share of the datasheet's rate"}
      channel_rate: {value: 17.6GB/s, assumed: as on p5-efa}
      tree_channel_rate: {value: 16.6GB/s, assumed: as on p5-efa}
      sync_cost: {value: 7.73us, assumed: as on p5-efa}
    p2p:
      network_chunk: {value: 512KiB, datasheet: "aws-ofi-nccl sets NCCL_P2P_NET_CHUNKSIZE on p5 and p5en"}
      local_channels: {value: 32, datasheet: "NCCL's source: two for each NVLink, up to all the channels"}
      network_channels: {value: 4, datasheet: "NCCL's source: enough for the NIC's rate at 14 GB/s each"}
      channel_rate: {value: 20.2GB/s, assumed: as on p5-efa}
      network_channel_rate: {value: 14GB/s, datasheet: NCCL_P2P_PER_CHANNEL_NET_BW's default}
      peer_cost: {value: 5.1us, assumed: as on p5-efa}
