package io.fabrictwin.sim.steady;

import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.event.Timer;
import io.fabrictwin.sim.flow.Cause;
import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.FairShare;
import io.fabrictwin.sim.flow.Flow;
import io.fabrictwin.sim.flow.Link;
import io.fabrictwin.sim.flow.LinkLoads;
import io.fabrictwin.sim.state.ClusterState;
import java.util.List;

/**
 * Stands for a held group on the links. Each link carries the group's bytes as one flow, at the measured pace and with the
 * weight of the flows that it replaces, so a rival that comes later slows the skip. A rival that leaves would let the group
 * go faster than was measured. The skip therefore ends early when the fullest of its links has eased.
 */
final class SteadyLoad extends Timer {
    private static final int CHECKS = 32;

    /** The share of its use that the fullest link keeps, below which it has eased. */
    private static final double EASED = 0.96;

    /** If the pace is then the same within this share, the link had nothing to do with it. */
    private static final double SAME_PACE = 0.01;

    private final Clock clock;
    private final List<Share> shares;
    private long sampledAt = -1;

    /** The use of the fullest link while the pace was measured. */
    private double measuredUse;

    /** That use when the last skip ended early; infinite if it did not. */
    private double easedUse = Double.POSITIVE_INFINITY;

    private double pace;
    private long start;
    private long turns;
    private int checks;
    private int running;
    private Cause lastToEnd = Cause.LATENCY;
    private Listener listener = (done, throttled) -> {};

    interface Listener {
        /** @param throttled the time that it took beyond the measured pace, by cause */
        void carried(long turns, CriticalPath throttled);
    }

    private final class Share extends Flow {
        final LinkLoads.Load load;
        final CriticalPath unused = new CriticalPath();
        double sampledBusy;

        Share(FairShare links, LinkLoads.Load load) {
            super(links, new Link[] {load.link}, Cause.CHANNEL);
            this.load = load;
            weigh(0, load.weight());
        }

        @Override
        protected CriticalPath criticalPath() {
            return unused;
        }

        @Override
        protected void ended() {
            lastToEnd = Cause.of(load.link.kind);
            if (--running == 0 && !SteadyLoad.this.isPending()) {
                finish(turns);
            }
        }
    }

    SteadyLoad(ClusterState state, LinkLoads loads) {
        clock = state.clock;
        shares = loads.all().stream()
                .map(load -> new Share(state.fairShare, load))
                .toList();
    }

    /** Returns the use of the fullest link since the last sample. */
    double sample() {
        long now = clock.now();
        double fullest = 0;
        for (Share share : shares) {
            double busy = share.load.link.busyTime(now);
            fullest = Math.max(fullest, busy - share.sampledBusy);
            share.sampledBusy = busy;
        }
        double use = now > sampledAt ? fullest / (now - sampledAt) : 0;
        sampledAt = now;
        return use;
    }

    /** Carries so many turns at most. */
    void carry(long turns, double pace, Listener listener) {
        measuredUse = sample();
        if (Math.abs(pace - this.pace) <= SAME_PACE * pace) {
            measuredUse = Math.min(measuredUse, easedUse);
        }
        this.turns = turns;
        this.pace = pace;
        this.listener = listener;
        start = clock.now();
        checks = 0;
        running = shares.size();
        for (Share share : shares) {
            share.limit(share.load.bytes() / pace * Time.SECOND);
            share.start(share.load.bytes() * turns);
        }
        awaitCheck();
    }

    private void awaitCheck() {
        clock.after(Math.max(0, Math.round(turnsBy(++checks) * pace) - (clock.now() - start)), this);
    }

    private long turnsBy(int check) {
        return check * turns / CHECKS;
    }

    @Override
    protected void fire() {
        if (checks == CHECKS) {
            if (running == 0) {
                finish(turns);
            }
            return;
        }
        boolean worthEnding = turns - turnsBy(checks) > SteadyStates.LEAST_TURNS && clock.now() > sampledAt;
        double use = worthEnding ? sample() : measuredUse;
        if (use >= EASED * measuredUse) {
            awaitCheck();
            return;
        }
        easedUse = use;
        double done = (double) turnsBy(checks);
        for (Share share : shares) {
            if (share.bytesPerSecond() > 0) {
                done = Math.min(done, share.moved(clock.now()) / share.load.bytes());
                share.abort();
            }
        }
        finish(Math.round(done));
    }

    private void finish(long done) {
        CriticalPath throttled = new CriticalPath();
        throttled.reach(clock.now() - start - Math.round(done * pace), lastToEnd);
        listener.carried(done, throttled);
    }
}
