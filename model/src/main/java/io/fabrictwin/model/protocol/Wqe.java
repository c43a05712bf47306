package io.fabrictwin.model.protocol;

/** One work request of a put or get: a flyweight that {@link PostingRules#wqe} fills. */
public final class Wqe {
    int queue;
    long offset;
    long bytes;
    int signal;
    boolean stores;
    long value;
    int counter;
    boolean aggregate;
    boolean chained;
    int drains;

    /** Which of the context's send queues takes it. */
    public int queue() {
        return queue;
    }

    /** Where its bytes start among the op's, as if the rows were packed. */
    public long offset() {
        return offset;
    }

    public long bytes() {
        return bytes;
    }

    /** The peer's flag that it {@linkplain #raised raises} when it lands, or {@code Op.NONE}. */
    public int signal() {
        return signal;
    }

    /** Whether it stores its {@link #value} in the signal, rather than adding 1. */
    public boolean stores() {
        return stores;
    }

    public long value() {
        return value;
    }

    /** What it makes of its signal. */
    public long raised(long signal) {
        return stores ? value : signal + 1;
    }

    /** The local flag that grows by 1 when it completes, or {@code Op.NONE}. */
    public int counter() {
        return counter;
    }

    /** Whether it leaves the doorbell to a later post, at the caller's wish or because it is {@link #chained}. */
    public boolean aggregate() {
        return aggregate;
    }

    /** Whether the op's next WQE follows in the same call, under one doorbell. */
    public boolean chained() {
        return chained;
    }

    /** The send queue whose rung WQEs must all have completed before this one is posted, or {@code Op.NONE}. */
    public int drains() {
        return drains;
    }
}
