package io.fabrictwin.sim.event;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Iterator;
import java.util.function.Consumer;
import nl.tudelft.simulation.dsol.eventlists.EventListInterface;
import nl.tudelft.simulation.dsol.formalisms.eventscheduling.SimEventInterface;
import org.jspecify.annotations.Nullable;

/**
 * DSOL's event list as a 4-ary heap of {@link Instant}s. The times lie in an array of their own, so that sifting reads no
 * instant. One whose timers were all cancelled stays in the heap until it comes to the top, or until such are the majority.
 */
final class EventQueue implements EventListInterface<Long> {
    private static final int RECENT_BITS = 8;
    private static final int ARITY = 4;
    private static final int LEAST_TO_COMPACT = 1 << 10;

    /** Finds the instant of a time. A miss only makes a second instant for that time. */
    private final @Nullable Instant[] recent = new Instant[1 << RECENT_BITS];

    private final long[] recentTimes = new long[1 << RECENT_BITS];
    private final ArrayDeque<Instant> spare = new ArrayDeque<>();
    private final Consumer<Instant> executor;
    private Instant[] heap = new Instant[16];
    private long[] times = new long[16];
    private int size;
    private int emptied;

    /** @param executor runs an instant when DSOL says so, and then {@linkplain #recycle recycles} it */
    EventQueue(Consumer<Instant> executor) {
        this.executor = executor;
    }

    void schedule(Timer timer, long time) {
        int slot = (int) (time * 0x9E3779B97F4A7C15L >>> (Long.SIZE - RECENT_BITS));
        Instant instant = recentTimes[slot] == time ? recent[slot] : null;
        if (instant == null || !instant.listed || instant.time != time) {
            instant = spare.isEmpty() ? new Instant(executor) : spare.pop();
            instant.time = time;
            push(instant);
            recent[slot] = instant;
            recentTimes[slot] = time;
        } else if (instant.isEmpty()) {
            emptied--;
        }
        instant.add(timer);
    }

    void cancel(Timer timer) {
        Instant instant = timer.instant;
        if (instant != null) {
            instant.remove(timer);
            if (instant.listed && instant.isEmpty() && ++emptied > Math.max(LEAST_TO_COMPACT, size / 2)) {
                compact();
            }
        }
    }

    void recycle(Instant instant) {
        instant.listed = false;
        spare.push(instant);
    }

    boolean hasInstantAt(long time) {
        return !isEmpty() && times[0] == time;
    }

    private void compact() {
        int count = size;
        size = 0;
        emptied = 0;
        for (int i = 0; i < count; i++) {
            if (heap[i].isEmpty()) {
                recycle(heap[i]);
            } else {
                push(heap[i]);
            }
        }
    }

    private void push(Instant instant) {
        if (size == heap.length) {
            heap = Arrays.copyOf(heap, 2 * size);
            times = Arrays.copyOf(times, 2 * size);
        }
        int at = size++;
        for (int parent = (at - 1) / ARITY; at > 0 && instant.time < times[parent]; parent = (at - 1) / ARITY) {
            heap[at] = heap[parent];
            times[at] = times[parent];
            at = parent;
        }
        heap[at] = instant;
        times[at] = instant.time;
        instant.listed = true;
    }

    private Instant pop() {
        Instant top = heap[0];
        long time = times[--size];
        int at = 0;
        for (int first = 1; first < size; first = ARITY * at + 1) {
            int least = first;
            for (int child = first + 1; child < Math.min(size, first + ARITY); child++) {
                least = times[child] < times[least] ? child : least;
            }
            if (times[least] >= time) {
                break;
            }
            heap[at] = heap[least];
            times[at] = times[least];
            at = least;
        }
        heap[at] = heap[size];
        times[at] = time;
        top.listed = false;
        return top;
    }

    private void dropEmptied() {
        for (; emptied > 0 && heap[0].isEmpty(); emptied--) {
            recycle(pop());
        }
    }

    /** Takes any DSOL event, to run with the timers of its time. */
    @Override
    public void add(SimEventInterface<Long> event) {
        schedule(Timer.of(event::execute), event.getAbsoluteExecutionTime());
    }

    @Override
    public boolean contains(SimEventInterface<Long> event) {
        return event instanceof Instant instant && instant.listed && !instant.isEmpty();
    }

    @Override
    public boolean remove(SimEventInterface<Long> event) {
        boolean listed = contains(event);
        for (Timer timer; listed && (timer = ((Instant) event).first()) != null; ) {
            cancel(timer);
        }
        return listed;
    }

    @Override
    public Instant first() {
        dropEmptied();
        return heap[0];
    }

    @Override
    public Instant removeFirst() {
        dropEmptied();
        return pop();
    }

    @Override
    public void clear() {
        while (!isEmpty()) {
            remove(first());
        }
    }

    @Override
    public boolean isEmpty() {
        dropEmptied();
        return size == 0;
    }

    @Override
    public int size() {
        return size - emptied;
    }

    @Override
    public Iterator<SimEventInterface<Long>> iterator() {
        return Arrays.<SimEventInterface<Long>>stream(heap, 0, size)
                .filter(this::contains)
                .iterator();
    }
}
