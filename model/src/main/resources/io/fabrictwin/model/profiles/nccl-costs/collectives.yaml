description: NCCL's own costs, with Hopper's rates. The NVIDIA profiles extend it.
cluster.collectives.library: {value: nccl, datasheet: NCCL 2.29}
cluster.collectives.p2p.local_channels: {value: 32, datasheet: "NCCL's source: two for each NVLink, up to all the channels"}
cluster.collectives.p2p.network_channels: {value: 4, datasheet: "NCCL's source: enough for the NIC's rate at 14 GB/s each"}
cluster.collectives.last_pass: {value: 0.35, tuned: "on MI355X logs, as for RCCL"}
cluster.interconnect.rate: {value: 348.5GB/s, fitted: "published collectives of h100-ib, h100-host, p5"}
cluster.collectives.launch_cost: {value: 4.29us, fitted: "published collectives of h100-host, p5, h200-gcp, alps, polaris"}
cluster.collectives.host_cost: {value: 6.349us, fitted: "published collectives of h100-host"}
cluster.collectives.p2p.peer_cost: {value: 1us, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.network_efficiency: {value: 1, fitted: "published collectives of h100-ib, h200-gcp"}
cluster.collectives.p2p.network_efficiency: {value: 0.9163, fitted: "published collectives of h100-ib, b300"}
cluster.collectives.ll.channel_rate: {value: 13GB/s, fitted: "published collectives of p5, alps, polaris"}
cluster.collectives.ll.step_cost: {value: 449.9ns, fitted: "published collectives of p5, alps"}
cluster.collectives.ll.hop_cost: {value: 203.1ns, fitted: "published collectives of alps, polaris"}
cluster.collectives.ll128.channel_rate: {value: 14.39GB/s, fitted: "published collectives of h100-ib, h100-host, p5, h200-gcp, alps"}
cluster.collectives.ll128.step_cost: {value: 2.433us, fitted: "published collectives of h100-ib, h100-host, h200-gcp, alps"}
cluster.collectives.ll128.hop_cost: {value: 686.3ns, fitted: "published collectives of p5"}
cluster.collectives.simple.channel_rate: {value: 21.72GB/s, fitted: "published collectives of h100-ib, h100-host, h200-gcp, alps, polaris"}
cluster.collectives.simple.step_cost: {value: 3.25us, fitted: "published collectives of h100-ib, h100-host, p5, h200-gcp, alps, polaris"}
cluster.collectives.simple.flush_latency: {value: 18.66us, fitted: "published collectives of h100-ib, h200-gcp"}
cluster.collectives.nvls.efficiency: {value: 0.9054, fitted: "published collectives of h100-ib, h100-host, p5"}
cluster.collectives.nvls.channel_rate: {value: 18.36GB/s, fitted: "published collectives of h100-ib, h100-host, p5"}
cluster.collectives.nvls.tree_channel_rate: {value: 17.28GB/s, fitted: "published collectives of h100-ib, p5"}
cluster.collectives.nvls.sync_cost: {value: 8.152us, fitted: "published collectives of h100-ib, p5"}
cluster.collectives.p2p.channel_rate: {value: 21.73GB/s, fitted: "published collectives of h100-ib"}
cluster.collectives.p2p.network_channel_rate: {value: 19.96GB/s, fitted: "published collectives of h100-ib, polaris"}
cluster.collectives.proxy_interval: {value: 3.126us, fitted: "published collectives of p5, h200-gcp"}
cluster.collectives.ll.proxy_rate: {value: 2.5GB/s, assumed: "near its starting value, since no published figure determines it"}
cluster.collectives.network_latency: {value: 2.33us, fitted: "published collectives of h100-ib, h200-gcp"}
