package io.fabrictwin.sim.check;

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
final class Queues {
    final int rank;
    final int index;
    final PostingRules rules;
    final boolean proxied;
    final int ringDepth;

    /** In the order in which a flush takes them. */
    final List<Queue> queues = new ArrayList<>();

    /** Each lane's last post or flush here. */
    final Map<Track, Step> lastUse = new LinkedHashMap<>();

    final Set<Track> flushers = new HashSet<>();

    Queues(int rank, int index, Transport transport) {
        this.rank = rank;
        this.index = index;
        rules = transport.rules();
        proxied = transport.posting() == Posting.PROXY;
        ringDepth = transport.ringDepth();
    }

    /** Whether a flush waits for every earlier post, rung or not. */
    boolean flushCoversAll() {
        return proxied || rules.flushRings();
    }
}
