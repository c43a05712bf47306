package io.fabrictwin.sim.telemetry;

import java.util.AbstractList;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A list that is made when it is first read. A fit runs thousands of points and reads no telemetry. */
final class LazyList<T> extends AbstractList<T> {
    private final Supplier<List<T>> maker;
    private @Nullable List<T> made;

    LazyList(Supplier<List<T>> maker) {
        this.maker = maker;
    }

    private synchronized List<T> made() {
        if (made == null) {
            made = maker.get();
        }
        return made;
    }

    @Override
    public T get(int index) {
        return made().get(index);
    }

    @Override
    public int size() {
        return made().size();
    }
}
