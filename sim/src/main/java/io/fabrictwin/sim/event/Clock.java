package io.fabrictwin.sim.event;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.units.Time;
import java.util.Arrays;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;

/**
 * The simulation's view of DSOL's time, in picoseconds. An instant goes in waves: the due timers fire, then the woken actors
 * act, until neither is left. Only then does the instant settle, so that all its changes cost one solve.
 */
public final class Clock {
    private static final long RUN_LENGTH = 100 * Time.MAX;
    private static final int PULSE_PERIOD = 1 << 12;

    private final EventQueue events = new EventQueue(this::execute);
    private final DsolSimulator simulator = DsolSimulator.initialized(events, RUN_LENGTH);
    private final ReadySet woken = new ReadySet();
    private Actor[] actors = new Actor[16];
    private int actorCount;
    private int[] wave = new int[16];
    private @Nullable Instant executing;
    private Runnable settle = () -> {};
    private Runnable pulse = () -> {};
    private int steps;

    public long now() {
        return simulator.getSimulatorTime();
    }

    public void after(long delay, Timer timer) {
        at(later(delay), timer);
    }

    public void at(long time, Timer timer) {
        assert time >= now() : "a timer is set in the past";
        assert !timer.isPending() : "a timer is set twice";
        if (executing != null && executing.time == time) {
            executing.add(timer);
        } else {
            events.schedule(timer, time);
        }
    }

    /** The time after a delay, refused where a {@code long} would soon overflow. */
    public long later(long delay) {
        long now = now();
        if (delay > RUN_LENGTH - now) {
            throw tooLong();
        }
        return now + delay;
    }

    private static BadInputException tooLong() {
        return new BadInputException(
                "the simulated time passes the limit of 100 days; use smaller sizes, fewer rounds or faster rates");
    }

    public void cancel(Timer timer) {
        events.cancel(timer);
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
     * Runs until nothing is pending. The clock tells no time afterwards.
     *
     * @param settle runs once nothing else is due now, and may set timers
     * @param pulse runs every few thousand steps, to report progress
     */
    public void run(Runnable settle, Runnable pulse) {
        this.settle = settle;
        this.pulse = pulse;
        // Actors that are woken already need an instant to act in.
        after(0, Timer.of(() -> {}));
        if (!simulator.runReplication()) {
            throw tooLong();
        }
    }

    private void execute(Instant instant) {
        assert executing == null && instant.time == now() : "an instant runs out of its time";
        executing = instant;
        do {
            instant.fireTimers();
            if (events.hasInstantAt(instant.time)) {
                break;
            }
            if (woken.size() > 0) {
                act();
            } else {
                settle.run();
                if (instant.isEmpty()) {
                    break;
                }
            }
        } while (true);
        executing = null;
        events.recycle(instant);
        step();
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

    /** Keeps a long loop answerable. It is cheap enough to call for every step. */
    public void step() {
        if (++steps % PULSE_PERIOD == 0) {
            heedInterrupt();
            pulse.run();
        }
    }

    public static void heedInterrupt() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the simulation was interrupted");
        }
    }
}
