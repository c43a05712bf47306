package io.fabrictwin.sim.timed;

import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.event.Clock;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A rank's one proxy thread. It goes round the rings that hold descriptors, taking one from each. */
final class Proxy extends Actor {
    final ArrayDeque<Ring> listed = new ArrayDeque<>();

    @Nullable
    Ring serving;

    Proxy(Clock clock) {
        super(clock);
    }

    void list(Ring ring) {
        listed.addLast(ring);
        if (serving == null) {
            start();
        }
    }

    private void start() {
        serving = listed.pollFirst();
        if (serving != null) {
            clock.after(serving.cost, this);
        }
    }

    @Override
    protected void act() {
        Objects.requireNonNull(serving).serve();
        start();
    }
}
