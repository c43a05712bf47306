package io.fabrictwin.model.plan;

/**
 * A set of send queues that is unordered with every other: a GIN context, or one queue pair of a NET channel. Every
 * rank has the same contexts, under the same indices.
 *
 * @param channelId the id that RCCL connects with, and buckets telemetry by
 * @param nicSlot which of the rank's NICs it uses
 */
public record Context(String name, Role role, int channelId, int nicSlot, Transport transport) {
    public enum Role {
        GIN,
        NET,
        PLAIN
    }
}
