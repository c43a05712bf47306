fits:
  # This cluster's logs start at 32 MiB, and a p5 has the same GPUs and switches.
  - source: one-node all-reduce up to 1 MiB on a p5's H100s (awslabs/awsome-distributed-ai)
    measured: [nccl-p5-all_reduce-1x8.txt]
    max_bytes: 1MiB
    fit: [cluster.collectives.launch_cost, cluster.collectives.ll.channel_rate]
  - source: one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)
    measured: [nccl-h100_ib-five_ops-1x8.txt]
    set: [workload.kind=collective, "workload.op=[all-gather,reduce-scatter,all-to-all,send-recv]"]
    fit:
      - cluster.interconnect.rate
      - cluster.collectives.simple.step_cost
      - cluster.collectives.p2p.channel_rate
      - cluster.collectives.p2p.peer_cost
  - source: one-node all-reduce (xxrjun/nccl-tests-cluster)
    measured: [nccl-h100_ib-five_ops-1x8.txt]
    set: [workload.kind=collective, "workload.op=[all-reduce]"]
    fit: [cluster.collectives.nvls.efficiency, cluster.collectives.nvls.channel_rate, cluster.collectives.nvls.sync_cost]
  # Send-recv between nodes, and all of 10x8, fall short of the links for no stated reason, so they stay out.
  - source: ten nodes of one GPU, without send-recv (xxrjun/nccl-tests-cluster)
    measured: [nccl-h100_ib-five_ops-10x1.txt]
    set: [workload.kind=collective, "workload.op=[all-reduce,all-gather,reduce-scatter,all-to-all]"]
    fit:
      - cluster.collectives.network_efficiency
      - cluster.collectives.p2p.network_efficiency
      - cluster.collectives.simple.flush_latency
checks:
  - name: five ops 1x8
    measured: [nccl-h100_ib-five_ops-1x8.txt]
    median: 15%
  - name: five ops 1x8, from 256 MiB
    measured: [nccl-h100_ib-five_ops-1x8.txt]
    min_bytes: 255MiB
    median: 5%
  - name: four ops 10x1
    measured: [nccl-h100_ib-five_ops-10x1.txt]
    set: [workload.kind=collective, "workload.op=[all-reduce,all-gather,reduce-scatter,all-to-all]"]
    median: 15%
  - name: four ops 10x1, from 256 MiB
    measured: [nccl-h100_ib-five_ops-10x1.txt]
    set: [workload.kind=collective, "workload.op=[all-reduce,all-gather,reduce-scatter,all-to-all]"]
    min_bytes: 255MiB
    median: 5%
  - name: send-recv 10x1
    measured: [nccl-h100_ib-five_ops-10x1.txt]
    set: [workload.kind=collective, "workload.op=[send-recv]"]
  - name: send-recv 10x1, from 256 MiB
    measured: [nccl-h100_ib-five_ops-10x1.txt]
    set: [workload.kind=collective, "workload.op=[send-recv]"]
    min_bytes: 255MiB
  - name: all-reduce 10x8
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[all-reduce]"]
  - name: all-reduce 10x8, from 256 MiB
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[all-reduce]"]
    min_bytes: 255MiB
  - name: all-gather and reduce-scatter 10x8
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[all-gather,reduce-scatter]"]
  - name: all-gather and reduce-scatter 10x8, from 256 MiB
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[all-gather,reduce-scatter]"]
    min_bytes: 255MiB
  - name: all-to-all 10x8
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[all-to-all]"]
  - name: all-to-all 10x8, from 256 MiB
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[all-to-all]"]
    min_bytes: 255MiB
  - name: send-recv 10x8
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[send-recv]"]
  - name: send-recv 10x8, from 256 MiB
    measured: [nccl-h100_ib-five_ops-10x8.txt]
    set: [workload.kind=collective, "workload.op=[send-recv]"]
    min_bytes: 255MiB
