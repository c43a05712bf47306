fits:
  # fabtests gives the round trip and OSU the way there, so the two are fitted together.
  - source: fi_rma_bw (abcdabcd987.com) and osu_latency (aws/aws-parallelcluster)
    measured: [fabtests-p5_efa-fi_rma_bw_write_gpu-2x1.txt, osu-p5_efa-latency-2x1.txt]
    fit: [cluster.nic.pipeline_rate, cluster.nic.wqe_cost, cluster.nic.latency, cluster.nic.ack_latency, cluster.mpi.rate]
checks:
  - name: fi_rma_bw, GPU memory
    measured: [fabtests-p5_efa-fi_rma_bw_write_gpu-2x1.txt]
    median: 15%
  - name: osu_latency, host memory
    measured: [osu-p5_efa-latency-2x1.txt]
    median: 15%
