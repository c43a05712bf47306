package io.fabrictwin.sim.flow;

import java.util.Arrays;

/** A min-heap of indices, keyed by the rate at which each would bind. */
final class LevelHeap {
    private double[] levels = new double[16];
    private int[] items = new int[16];
    private int size;

    void clear() {
        size = 0;
    }

    double lowest() {
        return size == 0 ? Double.POSITIVE_INFINITY : levels[0];
    }

    void push(double level, int item) {
        if (size == levels.length) {
            levels = Arrays.copyOf(levels, 2 * size);
            items = Arrays.copyOf(items, 2 * size);
        }
        int at = size++;
        while (at > 0 && level < levels[(at - 1) / 2]) {
            levels[at] = levels[(at - 1) / 2];
            items[at] = items[(at - 1) / 2];
            at = (at - 1) / 2;
        }
        levels[at] = level;
        items[at] = item;
    }

    int pop() {
        int top = items[0];
        double level = levels[--size];
        int at = 0;
        for (int child = 1; child < size; child = 2 * at + 1) {
            if (child + 1 < size && levels[child + 1] < levels[child]) {
                child++;
            }
            if (levels[child] >= level) {
                break;
            }
            levels[at] = levels[child];
            items[at] = items[child];
            at = child;
        }
        levels[at] = level;
        items[at] = items[size];
        return top;
    }
}
