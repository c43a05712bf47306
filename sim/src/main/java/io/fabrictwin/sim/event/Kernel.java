package io.fabrictwin.sim.event;

import nl.tudelft.simulation.dsol.eventlists.EventListPriorityQueue;
import nl.tudelft.simulation.dsol.simulators.DevsSimulator;
import nl.tudelft.simulation.dsol.simulators.RunState;

/** DSOL's simulator, run on the caller's thread, without its worker, its locks or a notification for each event. */
final class Kernel extends DevsSimulator<Long> {
    /** DSOL's constructor rewrites JVM-wide logger settings, which is slow and not thread-safe: each thread does it once. */
    private static final ThreadLocal<Kernel> OF_THREAD = ThreadLocal.withInitial(Kernel::create);

    private Runnable endOfInstant = () -> {};

    private Kernel() {
        super("fabric-twin");
    }

    private static synchronized Kernel create() {
        return new Kernel();
    }

    static Kernel ofThread() {
        return OF_THREAD.get();
    }

    /** Runs until the agenda is empty. {@code endOfInstant} follows each event, and may add more. */
    void drain(Agenda agenda, Runnable endOfInstant) {
        eventList = agenda;
        this.endOfInstant = endOfInstant;
        runState = RunState.STARTED;
        try {
            run();
        } finally {
            runState = RunState.ENDED;
            eventList = new EventListPriorityQueue<>();
            this.endOfInstant = () -> {};
        }
    }

    @Override
    public void run() {
        endOfInstant.run();
        while (!eventList.isEmpty()) {
            // It stays listed while it runs, to take the timers that are set for the same time.
            eventList.first().execute();
            eventList.removeFirst();
            endOfInstant.run();
        }
    }
}
