package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.FabricHealth;
import io.fabrictwin.model.hardware.Fault;
import io.fabrictwin.model.hardware.Recovery;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.state.ClusterState;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Plays a cluster's faults on its links as time passes, and says what they do to a path: its loss, and its outages. */
final class LinkFaults {
    /** What a link that is down leaves to flows that stand for skipped turns, since a rate cannot be 0. */
    private static final double TRICKLE = 1e-4;

    private final ClusterState state;
    private final FabricHealth health;
    private final Recovery recovery;
    private final BitSet failedJobs = new BitSet();
    private @Nullable String firstFailure;
    private int failures;

    LinkFaults(ClusterState state) {
        this.state = state;
        health = state.fabric.health();
        recovery = state.plan.cluster().recovery();
        for (int id : health.afflicted()) {
            Link link = state.link(id);
            if (link != null) {
                for (long time : health.changes(id)) {
                    state.clock.at(time, Timer.of(() -> change(id, link)));
                }
            }
        }
    }

    private void change(int id, Link link) {
        long now = state.clock.now();
        boolean down = health.at(id, now).down();
        if (down) {
            for (Flow flow : link.flows()) {
                if (flow instanceof NetworkPath path) {
                    path.interrupt();
                }
            }
        }
        state.fairShare.setRate(link, state.fabric.rate(id, now) * (down ? TRICKLE : 1));
    }

    /** The share of a path's packets that are lost now. A bundle has the mean of its members'. */
    double loss(NetworkPath path) {
        double sum = 0;
        for (int id : path.afflicted) {
            sum += health.at(id, state.clock.now()).loss();
        }
        return Math.min(0.5, sum / path.members());
    }

    /** How many packets the path sends for each that arrives. */
    double stretch(NetworkPath path) {
        double loss = loss(path);
        if (loss == 0) {
            return 1;
        }
        double inFlight = state.plan.cluster().nic().portRate() * path.roundTrip() / Time.SECOND;
        return recovery.stretch(loss, inFlight / state.plan.cluster().nic().mtu());
    }

    /** Nothing follows a message's last packet to show that it was lost, so that loss costs a timeout. */
    long tailDelay(NetworkPath path) {
        return Math.round(loss(path) * recovery.timeout());
    }

    /** When something sent at this time first gets through, or {@link Fault#FOREVER}, which fails the queue pair. */
    long getsThrough(NetworkPath path, long sent) {
        ConnectionEnds ends = path.ends();
        if (path.crossesIsolatedRails) {
            return fail(
                    ends,
                    "their NICs are on different rails, and the fabric is rail-only. Use the topology rail, or"
                            + " keep the traffic on one: NCCL_CROSS_NIC=0 does that for most rings, and NCCL_PXN_DISABLE=0"
                            + " for an all-to-all");
        }
        long time = sent;
        for (int i = 0; i < path.afflicted.length; i++) {
            int id = path.afflicted[i];
            long healed = health.upFrom(id, time);
            if (healed > time) {
                time = recovery.retryAfter(sent, healed);
                if (time == Fault.FOREVER) {
                    return fail(
                            ends,
                            state.fabric.name(id) + " stays down for longer than the NIC retries, which is "
                                    + Time.format((double) recovery.patience())
                                    + ". NCCL_IB_TIMEOUT and NCCL_IB_RETRY_CNT set that time");
                }
                // The retry may meet another outage.
                i = -1;
            }
        }
        return time;
    }

    private long fail(ConnectionEnds ends, String reason) {
        failures++;
        failedJobs.set(ends.job());
        if (firstFailure == null) {
            firstFailure =
                    "The queue pair from rank " + ends.rank() + " to rank " + ends.peer() + " fails: " + reason + ".";
        }
        return Fault.FOREVER;
    }

    boolean hasFailed(int job) {
        return failedJobs.get(job);
    }

    Optional<Finding> failure() {
        String others = failures > 1 ? " " + failures + " queue pairs fail in all." : "";
        return Optional.ofNullable(firstFailure).map(first -> new Finding(Status.HANG, first + others, List.of()));
    }
}
