package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.protocol.PostingRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** One rank's send queues on one context. */
public final class UnrolledContext {
    public final int rank;
    public final int index;
    public final PostingRules rules;
    public final boolean proxied;
    public final int ringDepth;

    /** In the order in which a flush takes them. */
    public final List<UnrolledQueue> queues = new ArrayList<>();

    /** Each lane's last post or flush here. */
    public final Map<UnrolledLane, LaneStep> lastUse = new LinkedHashMap<>();

    public final Set<UnrolledLane> flushers = new HashSet<>();

    UnrolledContext(int rank, int index, Transport transport) {
        this.rank = rank;
        this.index = index;
        rules = transport.rules();
        proxied = transport.posting() == Posting.PROXY;
        ringDepth = transport.ringDepth();
    }

    /** Whether a flush waits for every earlier post, rung or not. */
    public boolean flushCoversAll() {
        return proxied || rules.flushRings();
    }
}
