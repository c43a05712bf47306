package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;

/** What a rank does for the lead. Orders come one at a time, on one thread; other methods are called from a second. */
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
