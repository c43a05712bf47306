package io.fabrictwin.sim.event;

import java.util.ArrayDeque;
import nl.tudelft.simulation.dsol.eventlists.EventListPriorityQueue;
import nl.tudelft.simulation.dsol.experiment.Replication;
import nl.tudelft.simulation.dsol.simulators.DevsSimulator;
import nl.tudelft.simulation.dsol.simulators.ReplicationState;
import nl.tudelft.simulation.dsol.simulators.RunState;

/**
 * DSOL's simulator, which keeps the time and the run's state and runs the event loop. It runs on the caller's thread:
 * DSOL's own start makes a worker thread and polls it, which would cost each replication several milliseconds.
 */
final class DsolSimulator extends DevsSimulator<Long> {
    /** DSOL's constructor rewrites JVM-wide logger settings, which is slow and not thread-safe, so each is used again. */
    private static final ThreadLocal<ArrayDeque<DsolSimulator>> IDLE = ThreadLocal.withInitial(ArrayDeque::new);

    /** DSOL's own kinds of replication register in a JVM-wide naming tree, where the threads of a sweep would collide. */
    private static final class PlanReplication extends Replication<Long> {
        PlanReplication(long runLength) {
            super("plan", 0L, 0L, runLength);
        }
    }

    private DsolSimulator() {
        super("fabric-twin");
    }

    private static synchronized DsolSimulator create() {
        return new DsolSimulator();
    }

    /** A simulator at the start of a new replication. */
    static DsolSimulator initialized(EventQueue events, long runLength) {
        DsolSimulator idle = IDLE.get().poll();
        DsolSimulator simulator = idle == null ? create() : idle;
        simulator.eventList = events;
        simulator.replication = new PlanReplication(runLength);
        simulator.simulatorTime = simulator.replication.getStartTime();
        simulator.runUntilTime = simulator.replication.getEndTime();
        simulator.runState = RunState.INITIALIZED;
        simulator.replicationState = ReplicationState.INITIALIZED;
        return simulator;
    }

    /** Runs the replication to its end. Returns false if events were left beyond its length. */
    boolean runReplication() {
        assert replicationState == ReplicationState.INITIALIZED : "a replication runs once";
        runState = RunState.STARTED;
        replicationState = ReplicationState.STARTED;
        try {
            run();
            return eventList.isEmpty();
        } finally {
            runState = RunState.ENDED;
            replicationState = ReplicationState.ENDED;
            eventList = new EventListPriorityQueue<>();
            IDLE.get().push(this);
        }
    }

    /** DSOL would log it and pause, but a refusal or a cancellation must reach the caller as it is. */
    @Override
    protected void handleSimulationException(Exception exception) {
        throw exception instanceof RuntimeException unchecked ? unchecked : new IllegalStateException(exception);
    }
}
