package io.fabrictwin.sim.network;

import io.fabrictwin.sim.flow.CriticalPath;
import io.fabrictwin.sim.flow.LinkLoads;

/** The network's side of one queue pair, or of a bundle of alike ones. */
public interface NetworkConnection {
    /** Takes a message, whose bytes may leave from the time {@code ready}, after those of every earlier one. */
    void start(NetworkMessage message, long ready);

    /** Nothing more will be started. Adds what it carried to the telemetry. */
    void close();

    /** Lets no more messages leave, while a steady state is skipped. They are told that they are {@code overtaken}. */
    void hold();

    /** Goes on as it would have, later by the time of the skip. */
    void resume(CriticalPath skip);

    /** Adds what a message would ask of the links, for a steady state that is not simulated message by message. */
    void load(NetworkMessage message, LinkLoads loads);

    /** Counts a message as carried so many times, in such a steady state. */
    void count(NetworkMessage message, long times);
}
