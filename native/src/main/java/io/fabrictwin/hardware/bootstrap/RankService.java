package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;

/** What a member does for the lead. Orders come one at a time, on one thread; the rest is called from another. */
public interface RankService {
    /** @throws HostException whose message goes to the lead */
    Request serve(Reply order);

    /** Called after each answer. It may go on until {@link #stop}. */
    void linger();

    /** Changes whenever the present order makes progress. */
    long ticks();

    /** Makes the present order, or the lingering, end soon. */
    void stop();
}
