package io.fabrictwin.sim.event;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.units.Time;
import java.util.Arrays;
import java.util.concurrent.CancellationException;

/**
 * Simulated time, in picoseconds. An instant goes in waves: the due timers fire, then the woken actors act, until neither
 * is left. Only then does the instant settle, so that all its changes cost one solve.
 */
public final class Clock {
    private static final long HORIZON = 100 * Time.MAX;
    private static final int INTERRUPT_PERIOD = 1 << 12;

    private final Agenda agenda = new Agenda();
    private final Roster woken = new Roster();
    private Actor[] actors = new Actor[16];
    private int actorCount;
    private int[] wave = new int[16];
    private long now;
    private long skipped;
    private int steps;

    public long now() {
        return now;
    }

    /** The plan's time: {@link #now}, which timers go by, and all that was skipped. */
    public long elapsed() {
        return now + skipped;
    }

    /** Counts periods as having passed, and leaves the timers where they are. */
    public void skip(long periods, long period) {
        if ((double) periods * period > HORIZON - elapsed()) {
            throw pastHorizon();
        }
        skipped += periods * period;
    }

    public int actors() {
        return actorCount;
    }

    public void after(long delay, Timer timer) {
        at(later(delay), timer);
    }

    public void at(long time, Timer timer) {
        assert time >= now : "a timer is set in the past";
        assert !timer.isPending() : "a timer is set twice";
        agenda.schedule(timer, time);
    }

    /** The time after a delay, refused where a {@code long} would soon overflow. */
    public long later(long delay) {
        if (delay > HORIZON - elapsed()) {
            throw pastHorizon();
        }
        return now + delay;
    }

    private static BadInputException pastHorizon() {
        return new BadInputException(
                "the simulated time passes the limit of 100 days; use smaller sizes, fewer rounds or faster rates");
    }

    public void cancel(Timer timer) {
        agenda.cancel(timer);
    }

    int nextActorId() {
        if (actorCount == actors.length) {
            actors = Arrays.copyOf(actors, 2 * actorCount);
        }
        return actorCount++;
    }

    public void wake(Actor actor) {
        if (actor.ready) {
            return;
        }
        actor.ready = true;
        if (actors[actor.id] == null) {
            actors[actor.id] = actor;
        }
        woken.add(actor.id);
    }

    /**
     * Runs until nothing is pending.
     *
     * @param settle runs once nothing else is due now, and may set timers
     * @param leave runs just before time moves on
     */
    public void run(Runnable settle, Runnable leave) {
        Kernel.ofThread().drain(agenda, () -> advance(settle, leave));
    }

    private void advance(Runnable settle, Runnable leave) {
        while (!isDue() && woken.size() > 0) {
            act();
        }
        if (isDue()) {
            return;
        }
        settle.run();
        if (!agenda.isEmpty() && !isDue()) {
            leave.run();
            assert agenda.first().time > now : "time runs backwards";
            now = agenda.first().time;
        }
        heedInterrupt();
    }

    private boolean isDue() {
        return !agenda.isEmpty() && agenda.first().time == now;
    }

    private void act() {
        int count = woken.size();
        if (count > wave.length) {
            wave = new int[2 * count];
        }
        woken.drainTo(wave);
        for (int i = 0; i < count; i++) {
            Actor actor = actors[wave[i]];
            actor.ready = false;
            actor.act();
        }
    }

    /** Cheap enough to call for every step of a long loop. */
    public void heedInterrupt() {
        if (++steps % INTERRUPT_PERIOD == 0) {
            heedInterruptNow();
        }
    }

    public void heedInterruptNow() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the simulation was interrupted");
        }
    }
}
