package io.fabrictwin.sim.timed;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Objects that are reused, so that an event allocates nothing. */
final class Pool<T> {
    private final Supplier<T> maker;
    private final List<T> all = new ArrayList<>();
    private final ArrayDeque<T> spare = new ArrayDeque<>();

    Pool(Supplier<T> maker) {
        this.maker = maker;
    }

    T take() {
        T item = spare.pollLast();
        if (item == null) {
            item = maker.get();
            all.add(item);
        }
        return item;
    }

    void give(T item) {
        spare.addLast(item);
    }

    /** Those in use and the spare ones. */
    List<T> all() {
        return all;
    }
}
