package io.fabrictwin.sim.network;

import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.state.ClusterState;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/**
 * The queue before one link that leaves a switch. It is looked at one round trip after flows start on the link, when their
 * senders have felt it. A queue stands only if the link holds back several NICs that could have sent more.
 */
final class SwitchQueue extends Timer {
    /** The delay that UEC's congestion control aims at, in round trips. */
    private static final double TARGET_DELAY = 0.75;

    final Link link;
    final int resource;

    /** The longest that it has made a message wait, in picoseconds. */
    long longestDelay;

    private final ClusterState state;
    private final Network network;
    private final PfcVictims victims;
    private long roundTrip;
    private long lookedAt = -1;
    private long delay;
    private int flowsThen;
    private long standingTime;
    private long standingSince;
    private long standingUntil;

    SwitchQueue(ClusterState state, int resource, Link link, PfcVictims victims) {
        this.state = state;
        this.resource = resource;
        this.link = link;
        this.victims = victims;
        network = state.plan.cluster().network();
    }

    void entered(NetworkPath path) {
        if (!isPending() && link.flowCount() > 1) {
            roundTrip = path.roundTrip();
            state.clock.after(roundTrip, this);
        }
    }

    /** What a packet that enters now waits. The queue shrinks as its flows end. */
    long delay() {
        return link.flowCount() < 2 ? 0 : Math.round(delay * Math.min(1, (double) link.flowCount() / flowsThen));
    }

    /** About how long the queue has stood. */
    long standingTime() {
        return standingTime + standingUntil - standingSince;
    }

    @Override
    protected void fire() {
        long now = state.clock.now();
        List<NetworkPath> held = new ArrayList<>();
        Map<Link, Double> bytesByPort = new HashMap<>();
        double backlog = 0;
        for (Flow flow : link.isFull() ? link.flows() : List.<Flow>of()) {
            if (flow instanceof NetworkPath path && !path.sendingPort().isFull()) {
                held.add(path);
                bytesByPort.merge(path.sendingPort(), path.size() * path.members(), Double::sum);
                backlog += path.left() * path.members();
            }
        }
        flowsThen = Math.max(1, link.flowCount());
        delay = bytesByPort.size() < 2 ? 0 : depth(bytesByPort);
        longestDelay = Math.max(longestDelay, delay);
        if (delay > 0) {
            long drained = now + Math.round(backlog / link.bytesPerSecond() * Time.SECOND);
            if (now > standingUntil) {
                standingTime += standingUntil - standingSince;
                standingSince = now;
            }
            standingUntil = Math.max(standingUntil, drained);
            if (network.queues() == Network.Queues.LOSSY) {
                dropBurst(held);
            } else if (network.queues() == Network.Queues.LOSSLESS) {
                victims.paused(this, held, drained);
            }
        }
        lookedAt = now;
    }

    /** Under PFC every sender fills its own threshold. Congestion control holds the queue at its target. */
    private long depth(Map<Link, Double> bytesByPort) {
        double most = network.queues() == Network.Queues.LOSSLESS ? network.queueBytes() : Double.POSITIVE_INFINITY;
        double bytes = bytesByPort.values().stream()
                .mapToDouble(each -> Math.min(each, most))
                .sorted()
                .sum();
        double time = bytes / link.bytesPerSecond() * Time.SECOND;
        return Math.round(
                network.queues() == Network.Queues.LOSSLESS ? time : Math.min(time, TARGET_DELAY * roundTrip));
    }

    /** A NIC that starts sends a round trip's worth blindly. What overflows the buffer is found only by a timeout. */
    private void dropBurst(List<NetworkPath> held) {
        double window = state.plan.cluster().nic().portRate() * roundTrip / Time.SECOND;
        long since = Math.max(lookedAt, state.clock.now() - roundTrip);
        List<NetworkPath> opening =
                held.stream().filter(path -> path.openedAt >= since).toList();
        Map<Link, Double> bursts = new HashMap<>();
        opening.forEach(path -> bursts.merge(path.sendingPort(), path.size() * path.members(), Double::sum));
        double burst = bursts.values().stream()
                .mapToDouble(each -> Math.min(each, window))
                .sorted()
                .sum();
        // The link drains for as long as the longest burst lasts.
        double longest =
                Math.min(window, bursts.values().stream().max(Double::compare).orElse(0.0));
        double dropped = burst
                - longest * link.bytesPerSecond() / state.plan.cluster().nic().portRate()
                - network.queueBytes();
        if (dropped > 0) {
            opening.forEach(path -> path.timeOut(Math.round(dropped / opening.size() / path.members())));
        }
    }

    /** The queue of a resource, if a switch sends on it. */
    static Optional<SwitchQueue> of(ClusterState state, int resource, PfcVictims victims) {
        return Optional.ofNullable(state.link(resource))
                .filter(link -> state.fabric.leavesSwitch(resource))
                .map(link -> new SwitchQueue(state, resource, link, victims));
    }
}
