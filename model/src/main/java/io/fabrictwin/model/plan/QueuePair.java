package io.fabrictwin.model.plan;

/**
 * Where the queue pair from one rank's context to one peer was created.
 *
 * @param sender the end that posts
 * @param receiver the peer's end
 */
public record QueuePair(End sender, End receiver) {
    /**
     * @param nic its index in the node
     * @param creationOrder how many queue pairs the rank created on that NIC before this one
     * @param bound whether a policy chose the pipeline; otherwise the driver's cursor did
     */
    public record End(int nic, int pipeline, long creationOrder, boolean bound) {}
}
