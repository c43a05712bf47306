package io.fabrictwin.model.plan;

/** Who writes WQEs. */
public enum Posting {
    /**
     * The lane queues a descriptor in a ring for its (context, peer), waiting for room. The rank's one proxy thread takes
     * at most one descriptor a ring each pass and posts it. Slots are freed in order, on completion, and flush waits for
     * those queued before it.
     */
    PROXY,
    /** The lane, a GPU block, writes and rings. */
    GPU_DIRECT,
    /** The lane, a host thread, writes and rings. */
    HOST
}
