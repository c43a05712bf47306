package io.fabrictwin.model.engine;

import java.util.function.DoubleConsumer;
import java.util.function.Supplier;

/**
 * Lets an engine or a reader say how far it is. The listener belongs to the thread, so that it passes through every layer
 * between a command and the engine, none of which has a use for it.
 */
public final class WorkMeter {
    private static final ThreadLocal<DoubleConsumer> LISTENER = ThreadLocal.withInitial(() -> share -> {});

    private WorkMeter() {}

    /** Runs the work on this thread. The listener hears the share of it that is done, from 0 to 1. */
    public static <T> T watch(DoubleConsumer listener, Supplier<T> work) {
        DoubleConsumer outer = LISTENER.get();
        LISTENER.set(listener);
        try {
            return work.get();
        } finally {
            LISTENER.set(outer);
        }
    }

    /** Runs one of several equal parts of the work. */
    public static <T> T part(int index, int parts, Supplier<T> work) {
        DoubleConsumer whole = LISTENER.get();
        whole.accept((double) index / parts);
        return watch(share -> whole.accept((index + share) / parts), work);
    }

    public static void report(double share) {
        LISTENER.get().accept(Math.min(1, share));
    }
}
