fits:
  - source: one-node all-reduce up to 1 MiB on a p5's H100s (awslabs/awsome-distributed-ai)
    measured: [nccl-p5-all_reduce-1x8.txt]
    max_bytes: 1MiB
    fit: [cluster.collectives.launch_cost, cluster.collectives.ll.channel_rate]
  # The p5 logs hold only all-reduce, and the H100 cluster has the same GPUs and switches.
  - source: one-node rings and sends on H100s (xxrjun/nccl-tests-cluster)
    measured: [nccl-h100_ib-five_ops-1x8.txt]
    set: [workload.kind=collective, "workload.op=[all-gather,reduce-scatter,all-to-all,send-recv]"]
    fit:
      - cluster.interconnect.rate
      - cluster.collectives.simple.step_cost
      - cluster.collectives.p2p.channel_rate
      - cluster.collectives.p2p.peer_cost
  - source: one-node all-reduce from 2 MiB (awslabs/awsome-distributed-ai)
    measured: [nccl-p5-all_reduce-1x8.txt]
    min_bytes: 2MiB
    fit: [cluster.collectives.nvls.channel_rate, cluster.collectives.nvls.sync_cost]
  - source: two-node all-reduce up to 1 MiB (aws-samples/awsome-distributed-training)
    measured: [nccl-p5_efa-all_reduce-2x8.txt]
    max_bytes: 1MiB
    fit: [cluster.collectives.network_latency]
  - source: two-node all-reduce from 32 MiB (aws-samples/awsome-distributed-training)
    measured: [nccl-p5_efa-all_reduce-2x8.txt]
    min_bytes: 32MiB
    fit: [cluster.collectives.nvls.tree_channel_rate, cluster.collectives.simple.flush_latency]
checks:
  - name: all-reduce 1x8
    measured: [nccl-p5-all_reduce-1x8.txt]
    median: 15%
  - name: all-reduce 1x8, from 256 MiB
    measured: [nccl-p5-all_reduce-1x8.txt]
    min_bytes: 255MiB
    median: 5%
  - name: all-reduce 2x8
    measured: [nccl-p5_efa-all_reduce-2x8.txt]
    median: 15%
  - name: all-reduce 2x8, from 256 MiB
    measured: [nccl-p5_efa-all_reduce-2x8.txt]
    min_bytes: 255MiB
    median: 5%
