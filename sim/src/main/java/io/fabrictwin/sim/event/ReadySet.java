package io.fabrictwin.sim.event;

import java.util.Arrays;

/** The ids of the actors that are woken. A bit for each, and one for each word of those, gives their order without a sort. */
final class ReadySet {
    private static final int SHIFT = 6;

    private long[] words = new long[Long.SIZE];
    private long[] summary = new long[1];

    /** No word of the summary before this one has a bit. */
    private int lowest = Integer.MAX_VALUE;

    private int size;

    int size() {
        return size;
    }

    /** The id must not be in it yet. */
    void add(int id) {
        int word = id >> SHIFT;
        if (word >= words.length) {
            words = Arrays.copyOf(words, 2 * Integer.highestOneBit(word));
            summary = Arrays.copyOf(summary, words.length >> SHIFT);
        }
        words[word] |= 1L << id;
        summary[word >> SHIFT] |= 1L << word;
        lowest = Math.min(lowest, word >> SHIFT);
        size++;
    }

    /** Moves every id to the start of the array, in rising order. */
    void drainTo(int[] ids) {
        int count = 0;
        for (int group = lowest; count < size; group++) {
            for (long used = summary[group]; used != 0; used &= used - 1) {
                int word = group << SHIFT | Long.numberOfTrailingZeros(used);
                for (long bits = words[word]; bits != 0; bits &= bits - 1) {
                    ids[count++] = word << SHIFT | Long.numberOfTrailingZeros(bits);
                }
                words[word] = 0;
            }
            summary[group] = 0;
        }
        lowest = Integer.MAX_VALUE;
        size = 0;
    }
}
