cluster:
  interconnect:
    rate: {value: 720GB/s, assumed: "NCCL expects 40.1 GB/s of each of 18 NVLinks; the datasheet's 900 GB/s includes headers"}
  collectives:
    ll128:
      channel_rate: {value: 36.7GB/s, assumed: "twice Hopper's, as in NCCL's tuning constants"}
    simple:
      channel_rate: {value: 45GB/s, assumed: "NCCL lays its rings out for 45 GB/s a channel"}
    nvls:
      channel_rate: {value: 30GB/s, assumed: "NCCL fills the switch with 24 channels"}
      tree_channel_rate: {value: 25GB/s, assumed: "lower than in one domain, as on Hopper"}
    p2p:
      channel_rate: {value: 30GB/s, assumed: "enough for 32 channels to fill the NVLinks"}
