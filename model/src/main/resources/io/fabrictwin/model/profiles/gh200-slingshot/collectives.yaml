cluster:
  interconnect:
    rate: {value: 123GB/s, assumed: "NCCL expects 20.6 GB/s of each of a pair's six NVLinks"}
