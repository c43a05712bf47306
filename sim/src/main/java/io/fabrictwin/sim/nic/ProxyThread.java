package io.fabrictwin.sim.nic;

import io.fabrictwin.sim.event.Actor;
import io.fabrictwin.sim.event.Clock;
import java.util.ArrayDeque;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A proxy thread, of which a rank mostly has one. It goes round the rings that hold descriptors, taking one from each. */
final class ProxyThread extends Actor {
    final SerialStage time;

    private final ArrayDeque<DescriptorRing> listed = new ArrayDeque<>();
    private @Nullable DescriptorRing serving;

    ProxyThread(Clock clock) {
        super(clock);
        time = new SerialStage(clock);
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
            clock.at(serving.thread.take(), this);
        }
    }

    @Override
    protected void act() {
        Objects.requireNonNull(serving).act();
        start();
    }
}
