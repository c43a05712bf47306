package io.fabrictwin.sim.nic;

import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.event.Clock;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A proxy thread, of which a rank mostly has one. It goes round the rings that hold descriptors, taking one from each. */
final class ProxyThread extends Actor {
    private final ArrayDeque<DescriptorRing> listed = new ArrayDeque<>();
    private @Nullable DescriptorRing serving;

    /** A bundle goes on after its first member's post, as at a pipeline, and keeps the thread for the others. */
    private long busyUntil;

    ProxyThread(Clock clock) {
        super(clock);
    }

    void list(DescriptorRing ring) {
        listed.addLast(ring);
        if (serving == null) {
            start();
        }
    }

    private void start() {
        serving = listed.pollFirst();
        if (serving != null) {
            long posted = clock.later(Math.max(0, busyUntil - clock.now()) + serving.cost);
            busyUntil = posted + (serving.members - 1) * serving.cost;
            clock.at(posted, this);
        }
    }

    @Override
    protected void act() {
        Objects.requireNonNull(serving).act();
        start();
    }
}
