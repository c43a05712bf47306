package io.fabrictwin.hardware.bridge;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Collection;
import java.util.function.Consumer;

/** A message as a run of 64-bit words, for a back end or another rank. {@link Reply} reads the same format. */
public final class Request {
    private long[] words = new long[16];
    private int count;

    public Request word(long value) {
        reserve(1);
        words[count++] = value;
        return this;
    }

    public Request flag(boolean value) {
        return word(value ? 1 : 0);
    }

    public Request words(long[] values) {
        return word(values.length).append(values);
    }

    /** Another message's words, with no length before them. */
    public Request append(long[] values) {
        reserve(values.length);
        System.arraycopy(values, 0, words, count, values.length);
        count += values.length;
        return this;
    }

    public Request bytes(byte[] values) {
        int length = (values.length + Long.BYTES - 1) / Long.BYTES;
        word(values.length).reserve(length);
        ByteBuffer.wrap(Arrays.copyOf(values, length * Long.BYTES))
                .order(ByteOrder.nativeOrder())
                .asLongBuffer()
                .get(words, count, length);
        count += length;
        return this;
    }

    public Request text(String value) {
        return bytes(value.getBytes(StandardCharsets.UTF_8));
    }

    /** The number of items, then each of them. */
    public <T> Request list(Collection<T> items, Consumer<T> writer) {
        word(items.size());
        items.forEach(writer);
        return this;
    }

    public long[] toArray() {
        return Arrays.copyOf(words, count);
    }

    private void reserve(int more) {
        if (more > words.length - count) {
            words = Arrays.copyOf(words, Math.addExact(count, Math.max(more, count / 2)));
        }
    }
}
