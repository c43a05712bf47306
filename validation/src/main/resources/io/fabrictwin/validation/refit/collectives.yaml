# The costs that are fitted to validation/measured/published/collectives.csv, under the profile that owns each.
# A value here is its start: what it would be with no measurement, and what the fit draws it towards.
nccl-costs:
  interconnect.rate: 370GB/s # NCCL expects 20.6 GB/s of each of Hopper's 18 NVLinks
  collectives.launch_cost: 6.6us # NCCL's tuning constants, here and for each step and hop, less the link's latency
  collectives.host_cost: 5us # a kernel launch
  collectives.p2p.peer_cost: 1us # a guess
  collectives.network_latency: 2us
  collectives.network_efficiency: 0.95 # a guess
  collectives.p2p.network_efficiency: 0.95
  collectives.ll.channel_rate: 12GB/s # NCCL's cap on LL, over 12 channels
  collectives.ll.step_cost: 0.3us
  collectives.ll.hop_cost: 0.3us
  collectives.ll128.channel_rate: 18.35GB/s # NCCL's cap for two channels, halved
  collectives.ll128.step_cost: 1.6us
  collectives.ll128.hop_cost: 0.95us
  collectives.simple.channel_rate: 25GB/s # NCCL lays its rings out for 24 GB/s a channel
  collectives.simple.step_cost: 3.1us
  collectives.simple.flush_latency: 10us
  collectives.nvls.efficiency: 0.85 # NCCL's own estimate
  collectives.nvls.channel_rate: 20GB/s # enough for 16 channels to fill the switch
  collectives.nvls.tree_channel_rate: 20GB/s
  collectives.nvls.sync_cost: 9us # half of what NCCL adds to its base latency for NVLS
  collectives.p2p.channel_rate: 20GB/s # as a ring's channel, less its receiving
  collectives.p2p.network_channel_rate: 14GB/s # NCCL_P2P_PER_CHANNEL_NET_BW's default
  collectives.proxy_interval: 2us # NCCL's overhead for a network step on AMD hosts
  collectives.ll.proxy_rate: 2.5GB/s # NCCL's cap on LL across nodes, over 8 GPUs
p5-efa:
  collectives.network_latency: 4us # libfabric adds a layer to the proxy
  collectives.simple.flush_latency: 20us
  collectives.network_efficiency: 0.98 # the pipelines already cap each device
  collectives.rendezvous_latency: 20us # about a round trip
b200-ib:
  interconnect.rate: 720GB/s # NCCL expects 40.1 GB/s of each of Blackwell's 18 NVLinks
  collectives.simple.channel_rate: 45GB/s # NCCL lays its rings out for this
  collectives.nvls.efficiency: 0.74 # NCCL's own estimate
  collectives.nvls.channel_rate: 30GB/s # enough for 24 channels to fill the switch
  collectives.nvls.tree_channel_rate: 25GB/s
  collectives.p2p.channel_rate: 30GB/s # enough for 32 channels to fill the links
gh200-slingshot:
  collectives.simple.channel_rate: 25GB/s
  collectives.network_efficiency: 0.95
  interconnect.rate: 123GB/s # six NVLinks
  collectives.network_latency: 4us # as on p5-efa
  collectives.simple.flush_latency: 20us
  collectives.ll.proxy_rate: 2.5GB/s
  collectives.rendezvous_latency: 5us # a round trip
  collectives.proxy_interval: 2us
a100-slingshot:
  collectives.simple.flush_latency: 20us
  interconnect.rate: 80GB/s # four NVLinks of 20 GB/s
  collectives.network_efficiency: 0.9 # the NICs hang off the CPU
  collectives.p2p.network_efficiency: 0.9
rccl-costs:
  collectives.launch_cost: 12us # RCCL's tuning constants, here and for each step and hop, less the link's latency
  collectives.host_cost: 5us
  collectives.p2p.peer_cost: 1us
  collectives.network_latency: 2us
  collectives.network_efficiency: 0.95
  collectives.ll.channel_rate: 3.5GB/s # half of Simple's
  collectives.ll.step_cost: 0.3us
  collectives.ll.hop_cost: 0.4us
  collectives.ll128.channel_rate: 6GB/s # seven eighths of Simple's
  collectives.ll128.step_cost: 1.2us
  collectives.ll128.hop_cost: 0.4us
  collectives.simple.channel_rate: 7GB/s # a block of 256 threads: a little above the 5.25 to 6 GB/s that RCCL lays a channel out for
  collectives.simple.step_cost: 1.6us
  collectives.simple.flush_latency: 10us
  collectives.p2p.channel_rate: 7GB/s
  collectives.p2p.network_channel_rate: 7GB/s
  collectives.proxy_interval: 2us
  collectives.ll.proxy_rate: 2.5GB/s
mi355x-pollara:
  collectives.p2p.network_efficiency: 0.8
  interconnect.rate: 57.6GB/s # three quarters of the datasheet's 76.8 GB/s
mi300x-roce:
  interconnect.rate: 48GB/s # three quarters of the datasheet's 64 GB/s
