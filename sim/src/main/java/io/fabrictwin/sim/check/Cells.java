package io.fabrictwin.sim.check;

import java.util.Arrays;

/** The machine's state as one array, whose changes a search can take back. */
final class Cells {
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

    int size() {
        return values.length;
    }

    long get(int cell) {
        return values[cell];
    }

    int getInt(int cell) {
        return (int) values[cell];
    }

    void set(int cell, long value) {
        if (logging) {
            if (logged == log.length) {
                log = Arrays.copyOf(log, 2 * logged + 2);
            }
            log[logged++] = cell;
            log[logged++] = values[cell];
        }
        values[cell] = value;
    }

    void add(int cell, long amount) {
        set(cell, values[cell] + amount);
    }

    /** A point to {@link #rewind} to. */
    int mark() {
        logging = true;
        return logged;
    }

    void rewind(int mark) {
        for (; logged > mark; logged -= 2) {
            values[(int) log[logged - 2]] = log[logged - 1];
        }
    }
}
