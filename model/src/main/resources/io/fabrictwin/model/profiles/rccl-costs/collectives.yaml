description: RCCL's own costs. The AMD profiles extend it.
cluster.collectives.library: {value: rccl, datasheet: RCCL 2.27}
cluster.collectives.channels.multi_node: {value: [8, 8, 24, 32, 40, 48, 56, 64], datasheet: "RCCL's logs on family mi355x-b for 1, 2, 4 and 8 GPUs; the others lie between"}
cluster.collectives.p2p.local_channels: {value: 8, datasheet: "RCCL's source: 4 for each xGMI link, doubled in one node"}
cluster.collectives.p2p.network_channels: {value: 2, datasheet: RCCL's source}
cluster.collectives.last_pass: {value: 0.35, tuned: "so that two logs agree: below a quarter, 64 channels at family mi355x-b's rate could not fill mi355x-a's NICs"}
cluster.collectives.launch_cost: {value: 10.14us, fitted: "published collectives of mi355x-a, mi355x-b, mi300x"}
cluster.collectives.host_cost: {value: 4.191us, fitted: "published collectives of mi355x-a"}
cluster.collectives.p2p.peer_cost: {value: 28.68ns, fitted: "published collectives of mi355x-a"}
cluster.collectives.network_latency: {value: 1.439us, fitted: "published collectives of mi355x-a"}
cluster.collectives.network_efficiency: {value: 0.891, fitted: "published collectives of mi355x-a, mi300x, mi325x"}
cluster.collectives.ll.channel_rate: {value: 4.286GB/s, fitted: "published collectives of mi355x-a, mi300x"}
cluster.collectives.ll.step_cost: {value: 23.69ns, fitted: "published collectives of mi300x"}
cluster.collectives.ll.hop_cost: {value: 275.7ns, fitted: "published collectives of mi355x-a"}
cluster.collectives.ll128.channel_rate: {value: 5.938GB/s, fitted: "published collectives of mi355x-a"}
cluster.collectives.ll128.step_cost: {value: 1.2us, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.ll128.hop_cost: {value: 324.8ns, fitted: "published collectives of mi355x-a"}
cluster.collectives.simple.channel_rate: {value: 6.4GB/s, fitted: "published collectives of mi355x-a, mi355x-b, mi300x"}
cluster.collectives.simple.step_cost: {value: 1.027us, fitted: "published collectives of mi355x-a, mi355x-b, mi300x"}
cluster.collectives.simple.flush_latency: {value: 9.984us, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.proxy_interval: {value: 1.545us, fitted: "published collectives of mi355x-a"}
cluster.collectives.ll.proxy_rate: {value: 2.495GB/s, fitted: "published collectives of mi355x-a"}
cluster.collectives.p2p.channel_rate: {value: 7.021GB/s, fitted: "published collectives of mi355x-a, mi355x-b"}
cluster.collectives.p2p.network_channel_rate: {value: 10.82GB/s, fitted: "published collectives of mi355x-b"}
cluster.collectives.p2p.network_efficiency: {value: 0.8, assumed: "between what NCCL's sends reach of a port, and family mi355x-b's 70%"}
