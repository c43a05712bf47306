package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;

/**
 * One message between the lead and a rank.
 *
 * @param order the number of the order that it gives or is about
 */
record Message(Kind kind, long order, long[] words) {
    enum Kind {
        /** Either way, every second: the process is alive. */
        HEARTBEAT,
        /** From the lead: work for the rank's {@link RankService}. */
        ORDER,
        /** From the lead: cut the present order short and answer it, or stop lingering. */
        STOP,
        /** From the lead: leave. The text is the cause of a failure, or empty. */
        END,
        /** From a rank, first: its {@link RankProcess}. */
        HELLO,
        /** From a rank that owes an answer: the order that it is working on, with its service's ticks. */
        PROGRESS,
        DONE,
        FAILED
    }

    Message(Kind kind, long order, Request body) {
        this(kind, order, body.toArray());
    }

    Message(Kind kind) {
        this(kind, 0, new long[0]);
    }

    Reply body() {
        return new Reply(words);
    }
}
