fits:
  - source: one-node all-reduce up to 16 MiB, families A (prasad-nair-amd/alibaba) and B (Ahalperin/amd-dev)
    measured: [rccl-mi355x_pollara_a-all_reduce-1x8.txt, rccl-mi355x_pollara_b-all_reduce-1x2.txt]
    max_bytes: 16MiB
    fit: [cluster.collectives.launch_cost, cluster.collectives.ll.step_cost, cluster.collectives.simple.step_cost]
  # Eight channels cannot fill one link, so family B's two ranks give a channel's rate, and family A's eight a link's.
  - source: two ranks' all-reduce from 256 MiB, family B (Ahalperin/amd-dev)
    measured: [rccl-mi355x_pollara_b-all_reduce-1x2.txt]
    min_bytes: 256MiB
    fit: [cluster.collectives.simple.channel_rate]
  - source: one-node all-reduce from 32 MiB, family A (prasad-nair-amd/alibaba)
    measured: [rccl-mi355x_pollara_a-all_reduce-1x8.txt]
    min_bytes: 32MiB
    fit: [cluster.interconnect.rate]
  - source: one-node all-to-all up to 4 MiB, family A (prasad-nair-amd/alibaba)
    measured: [rccl-mi355x_pollara_a-alltoall-1x8.txt]
    max_bytes: 4MiB
    fit: [cluster.collectives.p2p.peer_cost]
  - source: one-node all-to-all from 32 MiB, family A (prasad-nair-amd/alibaba)
    measured: [rccl-mi355x_pollara_a-alltoall-1x8.txt]
    min_bytes: 32MiB
    fit: [cluster.collectives.p2p.channel_rate]
  - source: two-node all-reduce, family A (prasad-nair-amd/alibaba)
    measured: [rccl-mi355x_pollara_a-all_reduce-2x8.txt]
    fit: [cluster.collectives.network_latency, cluster.collectives.ll.channel_rate]
checks:
  - name: A all-reduce 1x8
    measured: [rccl-mi355x_pollara_a-all_reduce-1x8.txt]
    median: 15%
  - name: A all-reduce 1x8, from 256 MiB
    measured: [rccl-mi355x_pollara_a-all_reduce-1x8.txt]
    min_bytes: 255MiB
    median: 5%
  - name: A all-to-all 1x8
    measured: [rccl-mi355x_pollara_a-alltoall-1x8.txt]
    median: 15%
  - name: A all-reduce 2x8
    measured: [rccl-mi355x_pollara_a-all_reduce-2x8.txt]
    median: 15%
  - name: A all-reduce 2x8, from 256 MiB
    measured: [rccl-mi355x_pollara_a-all_reduce-2x8.txt]
    min_bytes: 255MiB
    median: 5%
  # Family B is untuned and ran with trace logging on.
  - name: B all-reduce 1x2
    measured: [rccl-mi355x_pollara_b-all_reduce-1x2.txt]
  - name: B all-reduce 1x2, from 256 MiB
    measured: [rccl-mi355x_pollara_b-all_reduce-1x2.txt]
    min_bytes: 255MiB
  - name: B all-reduce 1x8
    measured: [rccl-mi355x_pollara_b-all_reduce-1x8.txt]
  - name: B all-reduce 1x8, from 256 MiB
    measured: [rccl-mi355x_pollara_b-all_reduce-1x8.txt]
    min_bytes: 255MiB
  - name: B all-reduce 2x1
    measured: [rccl-mi355x_pollara_b-all_reduce-2x1.txt]
  - name: B all-reduce 2x1, from 256 MiB
    measured: [rccl-mi355x_pollara_b-all_reduce-2x1.txt]
    min_bytes: 255MiB
  - name: B all-reduce 2x8
    measured: [rccl-mi355x_pollara_b-all_reduce-2x8.txt]
  - name: B all-reduce 2x8, from 256 MiB
    measured: [rccl-mi355x_pollara_b-all_reduce-2x8.txt]
    min_bytes: 255MiB
