package io.fabrictwin.sim.event;

/**
 * Something that makes choices, such as who gets a queue's next slot. Actors run after an instant's timers, in the order
 * of their creation, so that a tie is broken alike on every node.
 */
public abstract class Actor extends Timer {
    protected final Clock clock;
    final int id;
    boolean ready;

    protected Actor(Clock clock) {
        this.clock = clock;
        id = clock.nextActorId();
    }

    protected abstract void act();

    @Override
    protected final void fire() {
        clock.wake(this);
    }
}
