description: One desktop, with libfabric's shm or tcp provider in place of a NIC. Calibrate it to your own.
cluster:
  gpus_per_node: {value: 1, assumed: "a rank is a process, and there is no GPU"}
  interconnect:
    rate: {value: 10GB/s, assumed: one core's copy between two processes}
    latency: {value: 100ns, assumed: a cache line passed between cores}
  nic:
    family: {value: software, assumed: by definition}
    port_rate: {value: 10GB/s, assumed: one core's copy between two processes}
    latency: {value: 1us, assumed: "a queue in shared memory, polled"}
    ack_latency: {value: 500ns, assumed: "a flag in shared memory, polled"}
    wqe_cost: {value: 500ns, assumed: a provider's work for one write}
  executor:
    round_cost: {value: 1us, assumed: ranks leave a barrier at different times}
