package io.fabrictwin.hardware.program;

/**
 * What {@link PlanLowering} must know of the device.
 *
 * @param manyNics whether a rank's NIC slots are separate devices; a software provider has one
 * @param defers whether the device holds back doorbells itself, so that each send queue needs an endpoint of its own
 * @param ordered whether a connection's writes land in order
 * @param atomics whether a signal that the rules send apart is a remote fetch-and-add; otherwise it is immediate data
 */
public record DeviceTraits(boolean manyNics, boolean defers, boolean ordered, boolean atomics) {}
