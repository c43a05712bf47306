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
 * weight of the flows that it replaces. The skip goes in legs, and between two legs it looks at what rivals have done.
 *
 * <p>A rival that comes holds the flows back. They make up a small backlog, as the group's buffers would, and a larger one
 * delays the skip. A rival that leaves would let the group go faster than was measured, so the skip ends early when the
 * fullest of its links has eased, and the group measures its pace again.
 */
final class SteadyLoad extends Timer {
    private static final int LEGS = 96;
    private static final int TURNS_MADE_UP = 16;

    /** With fewer turns left, there is no time to measure again. */
    private static final int LEAST_TURNS_LEFT = 16;

    /** The links have eased if the group might now need less than this share of its time. */
    private static final double EASED = 0.96;

    /** A link in use for this share of the time was what held the group back. */
    private static final double FULL = 0.98;

    /** If the pace is then the same within this share, the link had nothing to do with it. */
    private static final double SAME_PACE = 0.01;

    /** A flow is started again only for a change of its rate by more than this share. */
    private static final double SAME_RATE = 1e-4;

    private final Clock clock;
    private final List<Share> shares;
    private long sampledAt = -1;

    /** The use of the fullest link while the pace was measured. */
    private double measuredUse;

    /** That use when the last skip ended early; infinite if it did not. */
    private double easedUse = Double.POSITIVE_INFINITY;

    private double sensitivity;
    private double measuredPace;
    private double pace;
    private long start;
    private long turns;

    /** The turns that should be carried by the end of this leg. */
    private double due;

    private int running;
    private Cause slowest = Cause.LATENCY;
    private Listener listener = (done, delay) -> {};

    interface Listener {
        /** @param delay the time that it took beyond the measured pace, by cause */
        void carried(long turns, CriticalPath delay);
    }

    /** The group's flow on one link. */
    private final class Share extends Flow {
        final LinkLoads.Load load;
        final CriticalPath unused = new CriticalPath();
        double sampledBusy;
        double turnsBefore;

        /** Its limit, in turns a picosecond; 0 while it does not run. */
        double speed;

        Share(FairShare links, LinkLoads.Load load) {
            super(links, new Link[] {load.link}, Cause.CHANNEL);
            this.load = load;
            weigh(0, load.weight());
        }

        double turnsDone() {
            return turnsBefore + (speed > 0 ? moved(clock.now()) / load.bytes() : 0);
        }

        void aimAt(double wanted) {
            if (Math.abs(wanted - speed) > SAME_RATE * speed) {
                halt();
                limit(wanted * load.bytes() * Time.SECOND);
                if (turnsBefore < turns && start((turns - turnsBefore) * load.bytes())) {
                    speed = wanted;
                    running++;
                }
            }
        }

        void halt() {
            if (speed > 0) {
                turnsBefore = turnsDone();
                speed = 0;
                running--;
                abort();
            }
        }

        @Override
        protected CriticalPath criticalPath() {
            return unused;
        }

        @Override
        protected void ended() {
            turnsBefore = (double) turns;
            speed = 0;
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

    /**
     * Carries so many turns at most.
     *
     * @param onLinks the share of the group's critical path that links held back, which is all that a rival can have cost
     */
    void carry(long turns, double pace, double onLinks, Listener listener) {
        measuredUse = sample();
        sensitivity = measuredUse > EASED ? 1 : onLinks;
        if (Math.abs(pace - measuredPace) <= SAME_PACE * pace) {
            measuredUse = Math.min(measuredUse, easedUse);
        }
        this.turns = turns;
        this.pace = pace;
        measuredPace = pace;
        this.listener = listener;
        start = clock.now();
        due = 0;
        shares.forEach(share -> share.turnsBefore = 0);
        beginLeg();
    }

    private void beginLeg() {
        double leg = Math.min(
                turns - due, SteadyLane.TURNS_A_MARK * Math.ceil((double) turns / LEGS / SteadyLane.TURNS_A_MARK));
        long time = Math.max(1, Math.round(leg * pace));
        due = leg == turns - due ? turns : due + leg;
        for (Share share : shares) {
            share.aimAt(Math.max(SAME_RATE * leg, due - share.turnsDone()) / time);
        }
        clock.after(time, this);
    }

    @Override
    protected void fire() {
        double done = due;
        for (Share share : shares) {
            if (share.turnsDone() < done) {
                done = share.turnsDone();
                slowest = Cause.of(share.load.link.kind);
            }
        }
        due = Math.min(due, done + TURNS_MADE_UP);
        double use = sample();
        double useAtMeasuredPace = use * pace / measuredPace;
        if (sensitivity * (measuredUse - useAtMeasuredPace) > (1 - EASED) * measuredUse
                && turns - done > LEAST_TURNS_LEFT) {
            easedUse = useAtMeasuredPace;
            shares.forEach(Share::halt);
            finish(Math.round(done));
        } else if (due < turns) {
            if (measuredUse > FULL && use < measuredUse) {
                // FIFOs that were still filling took part of the link while the pace was measured.
                pace = Math.max(EASED * measuredPace, pace * use / measuredUse);
            }
            beginLeg();
        } else {
            shares.forEach(share -> share.aimAt(Double.POSITIVE_INFINITY));
            if (running == 0) {
                finish(turns);
            }
        }
    }

    private void finish(long done) {
        CriticalPath delay = new CriticalPath();
        delay.reach(clock.now() - start - Math.round(done * pace), slowest);
        listener.carried(done, delay);
    }
}
