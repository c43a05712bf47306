package io.fabrictwin.sim.fold;

import java.util.Arrays;

/** A simulation's state as a list of numbers: written once, then compared with later states as they are listed. */
public final class StateRecord {
    private long[] words = new long[64];
    private int size;
    private int position;
    private boolean recording;
    private boolean differs;

    public void startRecording() {
        size = 0;
        position = 0;
        recording = true;
        differs = false;
    }

    public void startComparing() {
        position = 0;
        recording = false;
        differs = false;
    }

    public void add(long word) {
        if (recording) {
            if (size == words.length) {
                words = Arrays.copyOf(words, 2 * size);
            }
            words[size++] = word;
        } else if (position >= size || words[position] != word) {
            differs = true;
        }
        position++;
    }

    public void add(boolean word) {
        add(word ? 1 : 0);
    }

    /** Once true, the rest need not be listed. */
    public boolean differs() {
        return differs;
    }

    public boolean matches() {
        return !differs && position == size;
    }

    /** The numbers listed since the last start. */
    public int listed() {
        return position;
    }
}
