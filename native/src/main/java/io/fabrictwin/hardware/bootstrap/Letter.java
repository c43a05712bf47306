package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;

/**
 * One message between the lead and a member.
 *
 * @param member the member's index, whichever way it goes
 * @param order the number of the order that it gives or answers
 */
record Letter(Kind kind, int member, long order, long[] words) {
    enum Kind {
        /** From the lead: work for the member's {@link RankService}.  */
        ORDER,
        /** From the lead: cut the present order short and answer it, or stop lingering. */
        STOP,
        /** From the lead: leave. The text is the cause of a failure, or empty. */
        END,
        HELLO,
        /** Still at work, with the service's ticks. */
        BEAT,
        DONE,
        FAILED,
        BYE
    }

    Letter(Kind kind, int member, long order, Request body) {
        this(kind, member, order, body.toArray());
    }

    Reply body() {
        return new Reply(words);
    }
}
