package io.fabrictwin.sim.event;

import java.util.Arrays;
import java.util.Iterator;
import nl.tudelft.simulation.dsol.eventlists.EventListInterface;
import nl.tudelft.simulation.dsol.formalisms.eventscheduling.SimEventInterface;
import org.jspecify.annotations.Nullable;

/** DSOL's event list as an indexed binary heap of {@link Instant}s, ordered by time and then by creation. */
final class Agenda implements EventListInterface<Long> {
    private static final int RECENT_BITS = 8;

    /** Finds the instant of a time. A miss only makes a second instant for that time, which runs after the first. */
    private final @Nullable Instant[] recent = new Instant[1 << RECENT_BITS];
    /** Past {@code size} it keeps spent instants for reuse. */
    private Instant[] heap = new Instant[0];

    private int size;
    private long created;

    void schedule(Timer timer, long time) {
        int slot = (int) (time * 0x9E3779B97F4A7C15L >>> (Long.SIZE - RECENT_BITS));
        Instant instant = recent[slot];
        if (instant == null || instant.time != time || instant.heapIndex < 0) {
            instant = spare();
            instant.time = time;
            instant.id = ++created;
            siftUp(instant, size++);
            recent[slot] = instant;
        }
        instant.add(timer);
    }

    void cancel(Timer timer) {
        Instant instant = timer.instant;
        if (instant != null) {
            instant.remove(timer);
            if (instant.isEmpty()) {
                remove(instant);
            }
        }
    }

    private Instant spare() {
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, Math.max(8, 2 * size));
            for (int i = size; i < heap.length; i++) {
                heap[i] = new Instant();
            }
        }
        return heap[size];
    }

    private static boolean earlier(Instant a, Instant b) {
        return a.time < b.time || (a.time == b.time && a.id < b.id);
    }

    private void siftUp(Instant instant, int from) {
        int at = from;
        while (at > 0 && earlier(instant, heap[(at - 1) / 2])) {
            place(heap[(at - 1) / 2], at);
            at = (at - 1) / 2;
        }
        place(instant, at);
    }

    private void siftDown(Instant instant, int from) {
        int at = from;
        for (int child = 2 * at + 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size && earlier(heap[child + 1], heap[child])) {
                child++;
            }
            if (!earlier(heap[child], instant)) {
                break;
            }
            place(heap[child], at);
            at = child;
        }
        siftUp(instant, at);
    }

    private void place(Instant instant, int at) {
        heap[at] = instant;
        instant.heapIndex = at;
    }

    /** Takes any DSOL event, to run with the timers of its time. */
    @Override
    public void add(SimEventInterface<Long> event) {
        schedule(
                new Timer() {
                    @Override
                    protected void fire() {
                        event.execute();
                    }
                },
                event.getAbsoluteExecutionTime());
    }

    @Override
    public boolean contains(SimEventInterface<Long> event) {
        return event instanceof Instant instant && instant.heapIndex >= 0;
    }

    @Override
    public boolean remove(SimEventInterface<Long> event) {
        if (!(event instanceof Instant instant) || instant.heapIndex < 0) {
            return false;
        }
        Instant last = heap[--size];
        if (last != instant) {
            siftDown(last, instant.heapIndex);
        }
        heap[size] = instant;
        instant.heapIndex = -1;
        return true;
    }

    @Override
    public Instant first() {
        return heap[0];
    }

    /** The instant is reused by the next {@link #schedule}, so it must have been executed. */
    @Override
    public Instant removeFirst() {
        Instant first = heap[0];
        remove(first);
        return first;
    }

    @Override
    public void clear() {
        heap = new Instant[0];
        size = 0;
        Arrays.fill(recent, null);
    }

    @Override
    public boolean isEmpty() {
        return size == 0;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public Iterator<SimEventInterface<Long>> iterator() {
        return Arrays.<SimEventInterface<Long>>stream(heap, 0, size).iterator();
    }
}
