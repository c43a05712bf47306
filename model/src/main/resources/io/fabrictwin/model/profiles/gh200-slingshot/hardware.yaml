description: 4 NVIDIA GH200 a node in an NVLink mesh, each with one 200 Gb/s Slingshot-11 NIC, as on Alps.
extends: h100-ib
cluster:
  gpus_per_node: {value: 4, datasheet: HPE Cray EX254n}
  host:
    cpu: {value: arm, datasheet: NVIDIA Grace}
  gpu:
    memory: {value: 96GB, datasheet: NVIDIA GH200}
    memory_rate: {value: 4TB/s, datasheet: NVIDIA GH200}
    pcie_rate: {value: 447GB/s, datasheet: "ten NVLink-C2C links of 44.7 GB/s"}
  interconnect:
    kind: {value: mesh, datasheet: "HPE Cray EX254n: six NVLinks for each pair"}
    in_switch_reduction: {value: false, datasheet: there is no NVSwitch}
  nic:
    family: {value: generic, datasheet: "HPE Slingshot-11, through libfabric's cxi provider"}
    port_rate: {value: 200Gb/s, datasheet: HPE Slingshot-11}
    pcie_rate: {value: 28GB/s, assumed: "PCIe Gen4 x16 is 31.5 GB/s, less packet headers"}
    mtu: {value: 2048, assumed: "the payload of a Slingshot-11 RDMA packet"}
    header_bytes: {value: 62, assumed: "Ethernet, IPv4, UDP and a transport header"}
    wqe_cost: {value: 50ns, assumed: as on h100-ib}
    latency: {value: 3us, assumed: as on h100-ib}
    ack_latency: {value: 2us, assumed: as on h100-ib}
    send_queue_depth: {value: 512, assumed: as on h100-ib}
    max_write: {value: 1GiB, assumed: as on h100-ib}
    delivery: {value: any-order, assumed: "packets are routed adaptively, and the provider orders writes only when asked"}
