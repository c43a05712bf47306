format_version: 1
description: "mi355x-pollara, calibrated on gin-udma.csv"
extends: "mi355x-pollara"
cluster.generic_ib.efficiency: {value: 0.96534, fitted: "gin-udma.csv"}
cluster.gin.round_cost: {value: 53.124us, fitted: "gin-udma.csv"}
cluster.nic.pipeline_rate: {value: 31.002GB/s, fitted: "gin-udma.csv"}
calibration:
  - sources: ["gin-udma.csv"]
    workloads: ["gin-put"]
    bytes: [4194304, 67108864]
    ranks: [2, 2]
    nodes: [2, 2]
    degrees_of_freedom: 3
    scatter: [{up_to: 67108864, spread: 0.518%}]
    shift: 1.09%
    parameters:
      cluster.nic.pipeline_rate: {value: 31.002GB/s, low: 30.597GB/s, high: 31.418GB/s, slower: 30.874GB/s}
      cluster.generic_ib.efficiency: {value: 0.96534, low: 0.95051, high: 0.98064, slower: 0.96063}
      cluster.gin.round_cost: {value: 53.124us, low: 50.13us, high: 56.118us, slower: 54.065us}
    rows: >-
      546d3552 e7afd393 5358ee91 69cf4cde 8044bde3 f410a9bb
