package io.fabrictwin.model.hardware;

/** One end of a transfer through the network: the rank, where its bytes are, its NIC in the node and that NIC's pipeline. */
public record Endpoint(int rank, Memory memory, int nic, int pipeline) {}
