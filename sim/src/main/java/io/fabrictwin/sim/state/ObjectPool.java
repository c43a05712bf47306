package io.fabrictwin.sim.state;

import java.util.ArrayDeque;
import java.util.function.Supplier;

/** Objects that are reused, so that an event allocates nothing. */
public final class ObjectPool<T> {
    private final Supplier<T> maker;
    private final ArrayDeque<T> spare = new ArrayDeque<>();
    private int made;

    public ObjectPool(Supplier<T> maker) {
        this.maker = maker;
    }

    public T take() {
        T item = spare.pollLast();
        if (item == null) {
            item = maker.get();
            made++;
        }
        return item;
    }

    public void give(T item) {
        spare.addLast(item);
    }

    /** Those in use and the spare ones. */
    public int made() {
        return made;
    }
}
