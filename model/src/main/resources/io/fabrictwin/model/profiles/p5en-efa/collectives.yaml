cluster.collectives.advertised_latency: {value: 35us, datasheet: aws-ofi-nccl on p5en}
cluster.collectives.tuner_plugin: {value: aws-p5en, datasheet: aws-ofi-nccl}
