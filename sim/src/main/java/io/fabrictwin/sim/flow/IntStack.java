package io.fabrictwin.sim.flow;

import java.util.Arrays;

/** Indices, without boxing. */
final class IntStack {
    int[] items = new int[16];
    int size;

    void push(int item) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size++] = item;
    }
}
