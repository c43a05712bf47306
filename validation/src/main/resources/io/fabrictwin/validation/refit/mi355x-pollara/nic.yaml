fits:
  # From GPU memory the same NIC passes more small messages, so this limit is the posting thread's.
  - source: ib_write_bw from host memory (prasad-nair-amd/alibaba)
    measured: [perftest-mi355x_pollara_a-ib_write_bw_bidir_host-2x1.txt]
    fit: [cluster.host.post_cost]
checks:
  - name: ib_write_bw, host memory
    measured: [perftest-mi355x_pollara_a-ib_write_bw_bidir_host-2x1.txt]
    median: 5%
  # Slower than GIN and RCCL are from GPU memory, so it stays out of the fit.
  - name: ib_write_bw, GPU memory
    measured: [perftest-mi355x_pollara_a-ib_write_bw_bidir_gpu-2x1.txt]
  - name: ib_write_bw, GPU memory, from 1 MiB
    measured: [perftest-mi355x_pollara_a-ib_write_bw_bidir_gpu-2x1.txt]
    min_bytes: 1MiB
