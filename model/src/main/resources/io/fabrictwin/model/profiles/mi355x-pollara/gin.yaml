cluster:
  nic:
    pipeline_rate: {value: 31.1GB/s, fitted: "RCCL's GIN proxy puts, old arms"}
  generic_ib:
    efficiency: {value: 0.958, fitted: "RCCL's GIN proxy puts, old arms"}
  gin:
    round_cost: {value: 54us, fitted: "RCCL's GIN proxy puts, old arms"}
