description: 8 NVIDIA B300 a node on NVSwitch, each with one 800 Gb/s ConnectX-8 on RoCE v2.
extends: b200-ib
cluster:
  gpu:
    memory: {value: 270GB, datasheet: NVIDIA HGX B300}
    pcie_rate: {value: 112GB/s, assumed: "PCIe Gen6 x16, twice Gen5"}
  nic:
    port_rate: {value: 800Gb/s, datasheet: NVIDIA ConnectX-8}
    pcie_rate: {value: 112GB/s, assumed: "PCIe Gen6 x16, twice Gen5"}
    header_bytes: {value: 82, datasheet: "RoCE v2: preamble and gap 20, Ethernet 18, IPv4 20, UDP 8, BTH 12, ICRC 4"}
    latency: {value: 4us, assumed: "a write between GPUs' memories through one Ethernet switch"}
    ack_latency: {value: 3us, assumed: "the way back, without the fetch of a WQE and its payload"}
