cluster:
  nic:
    pipeline_rate: {value: 31.002GB/s, fitted: "RCCL's GIN proxy puts, old arms (gin-udma.csv)"}
  generic_ib:
    efficiency: {value: 0.96534, fitted: "RCCL's GIN proxy puts, old arms (gin-udma.csv)"}
  gin:
    round_cost: {value: 53.124us, fitted: "RCCL's GIN proxy puts, old arms (gin-udma.csv)"}
calibration:
  - sources: ["gin-udma.csv"]
    workloads: ["gin-put"]
    arms: ["default-old", "ib-cast-old"]
    bytes: [4194304, 67108864]
    ranks: [16, 16]
    nodes: [2, 2]
    degrees_of_freedom: 3
    scatter: [{up_to: 67108864, spread: 0.518%}]
    shift: 1.09%
    parameters:
      cluster.nic.pipeline_rate: {value: 31.002GB/s, low: 30.597GB/s, high: 31.418GB/s, slower: 30.873GB/s}
      cluster.generic_ib.efficiency: {value: 0.96534, low: 0.95051, high: 0.98064, slower: 0.96063}
      cluster.gin.round_cost: {value: 53.124us, low: 50.131us, high: 56.118us, slower: 54.065us}
    rows: >-
      546d3552 e7afd393 5358ee91 69cf4cde 8044bde3 f410a9bb
