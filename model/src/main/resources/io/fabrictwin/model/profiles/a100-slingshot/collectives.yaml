cluster:
  interconnect:
    rate: {value: 80GB/s, assumed: "NCCL expects 20 GB/s of each of a pair's four NVLinks"}
