package io.fabrictwin.sim.check.machine;

import java.util.Arrays;

/** The machine's state as one array, whose changes a search can take back. */
public final class StateVector {
    private long[] values = {};
    private long[] log = {};
    private int logged;
    private boolean logging;

    /** Adds cells that hold 0, and returns the first. */
    int reserve(int count) {
        int first = values.length;
        values = Arrays.copyOf(values, first + count);
        return first;
    }

    public int size() {
        return values.length;
    }

    public long get(int cell) {
        return values[cell];
    }

    int getInt(int cell) {
        return (int) values[cell];
    }

    public void set(int cell, long value) {
        if (logging) {
            if (logged == log.length) {
                log = Arrays.copyOf(log, 2 * logged + 2);
            }
            log[logged++] = cell;
            log[logged++] = values[cell];
        }
        values[cell] = value;
    }

    public void add(int cell, long amount) {
        set(cell, values[cell] + amount);
    }

    /** A point to {@link #rewind} to. */
    public int mark() {
        logging = true;
        return logged;
    }

    public void rewind(int mark) {
        for (; logged > mark; logged -= 2) {
            values[(int) log[logged - 2]] = log[logged - 1];
        }
    }
}
