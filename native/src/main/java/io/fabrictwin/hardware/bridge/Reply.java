package io.fabrictwin.hardware.bridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;

/** Reads a message in the order in which a back end or a {@link Request} wrote it. */
public final class Reply {
    private final long[] words;
    private int at;

    public Reply(long[] words) {
        this.words = words;
    }

    public long word() {
        return words[at++];
    }

    public int integer() {
        return Math.toIntExact(word());
    }

    public boolean flag() {
        return word() != 0;
    }

    public long[] words() {
        int length = integer();
        at += length;
        return Arrays.copyOfRange(words, at - length, at);
    }

    /** All that is still unread. */
    public long[] rest() {
        return Arrays.copyOfRange(words, at, words.length);
    }

    public byte[] bytes() {
        int size = integer();
        int length = (size + Long.BYTES - 1) / Long.BYTES;
        ByteBuffer buffer = ByteBuffer.allocate(length * Long.BYTES).order(ByteOrder.nativeOrder());
        buffer.asLongBuffer().put(words, at, length);
        at += length;
        return Arrays.copyOf(buffer.array(), size);
    }

    public String text() {
        return new String(bytes(), StandardCharsets.UTF_8);
    }

    public <T> List<T> list(Function<Reply, T> reader) {
        List<T> items = new ArrayList<>();
        for (int left = integer(); left > 0; left--) {
            items.add(reader.apply(this));
        }
        return items;
    }
}
