fits:
  - source: RCCL's GIN proxy puts, old arms (gin-udma.csv)
    study: examples/gin-udma.yaml
    measured: [examples/measured/gin-udma.csv]
    arms: [default-old, ib-cast-old]
    fit: [cluster.nic.pipeline_rate, cluster.generic_ib.efficiency, cluster.gin.round_cost]
checks:
  - name: GIN puts, old arms
    study: examples/gin-udma.yaml
    measured: [examples/measured/gin-udma.csv]
    arms: [default-old, ib-cast-old]
    worst: 3%
  - name: GIN puts, new arms
    study: examples/gin-udma.yaml
    measured: [examples/measured/gin-udma.csv]
    arms: [default-new, ib-cast-new]
    worst: 3%
