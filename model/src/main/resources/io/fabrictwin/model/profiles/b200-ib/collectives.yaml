cluster.collectives.ll128.channel_rate: {value: 36.7GB/s, assumed: "twice Hopper's, as in NCCL's tuning constants"}
cluster.interconnect.rate: {value: 665.7GB/s, fitted: "published collectives of b300, gb200"}
cluster.collectives.simple.channel_rate: {value: 44.99GB/s, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.nvls.efficiency: {value: 0.6832, fitted: "published collectives of b300, gb200"}
cluster.collectives.nvls.channel_rate: {value: 30GB/s, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.nvls.tree_channel_rate: {value: 25GB/s, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.p2p.channel_rate: {value: 26.81GB/s, fitted: "published collectives of gb200"}
