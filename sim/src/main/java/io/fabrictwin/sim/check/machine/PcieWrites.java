package io.fabrictwin.sim.check.machine;

import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * Under {@code visibility: after-flush}, the puts that have reached a peer's NIC but may not be in its GPU's memory yet.
 * They stay there as long as they can, since an earlier arrival would only hide races.
 */
public final class PcieWrites {
    /** A put's cell, once not 0: it is readable, or it and all that are ahead of it on its queue pair are. */
    private static final int READABLE = 1;

    private static final int READABLE_WITH_EARLIER = 2;

    private final StateVector cells;
    private final WqeStates nics;
    private final boolean active;
    private final int states;
    private final Map<Integer, List<PostedWqe>> byPeer;

    PcieWrites(UnrolledPlan code, StateVector cells, WqeStates nics) {
        this.cells = cells;
        this.nics = nics;
        active = code.lingers();
        states = cells.reserve(active ? code.posts.size() : 0);
        byPeer = code.nicFences.isEmpty()
                ? Map.of()
                : code.posts.stream().collect(Collectors.groupingBy(post -> post.peer));
    }

    public boolean lingers(PostedWqe post) {
        return active
                && !post.get
                && post.wqe.bytes() > 0
                && cells.get(states + post.number) == 0
                && nics.reached(post, Phase.LANDED);
    }

    /** Whether a WQE pushes the put ahead of it, as its signal arrives or as it reads. */
    boolean pushes(PostedWqe by, PostedWqe put) {
        return by.sameOp(put)
                || (by.vouchesForEarlier()
                        && by.inOrderWith(put)
                        && nics.phase(put) != Phase.UNPOSTED
                        && nics.slot(put) < nics.slot(by));
    }

    /** The WQE's signal has arrived, or it has read. */
    public void push(PostedWqe by) {
        if (!active) {
            return;
        }
        for (int piece = 0; piece <= by.piece; piece++) {
            markReadable((PostedWqe) by.lane.steps.get(by.at - piece));
        }
        for (int slot = nics.slot(by); slot >= 0 && by.vouchesForEarlier(); slot--) {
            PostedWqe earlier = nics.at(by.queue, slot);
            if (earlier.peer == by.peer) {
                if (cells.get(states + earlier.number) == READABLE_WITH_EARLIER) {
                    return;
                }
                cells.set(states + earlier.number, READABLE_WITH_EARLIER);
            }
        }
    }

    /** The rank's GPU has flushed its NIC. */
    public void flush(int rank) {
        byPeer.getOrDefault(rank, List.of()).forEach(this::markReadable);
    }

    private void markReadable(PostedWqe post) {
        if (lingers(post)) {
            cells.set(states + post.number, READABLE);
        }
    }
}
