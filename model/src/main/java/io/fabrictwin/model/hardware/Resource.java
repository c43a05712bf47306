package io.fabrictwin.model.hardware;

/**
 * One direction of something whose bandwidth transfers share.
 *
 * @param name as telemetry shows it: "node0/nic3/pipeline1/tx"
 * @param rate bytes per second; infinite when it never limits
 */
public record Resource(ResourceKind kind, String name, double rate) {}
