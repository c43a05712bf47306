package io.fabrictwin.model.interpret;

import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;

/** Every rank's buffers as arrays, each made when it is first used. */
public final class RankMemory {
    /** What memory holds before anything is stored, so that reading it spoils a result. */
    private static final byte UNWRITTEN = (byte) 0xA5;

    private final Plan plan;
    private final Map<Owned, byte[]> buffers = new HashMap<>();

    private record Owned(int rank, int buffer) {}

    RankMemory(Plan plan) {
        this.plan = plan;
    }

    /** The live bytes themselves, to fill before a run or to look at after it. */
    public byte[] bytes(int rank, int buffer) {
        byte[] bytes = buffers.get(new Owned(rank, buffer));
        if (bytes != null) {
            return bytes;
        }
        Buffer declared = plan.buffers().get(buffer);
        if (declared.dynamic()) {
            throw new IllegalStateException(
                    "rank " + rank + "'s " + declared.name() + " is used while it is not allocated");
        }
        return allocate(rank, buffer, declared.bytes(rank));
    }

    /** Of the first buffer with this name. */
    public byte[] bytes(int rank, String name) {
        return bytes(rank, plan.buffers().stream().map(Buffer::name).toList().indexOf(name));
    }

    /** Whether a dynamic buffer has been allocated and not freed since. */
    public boolean isAllocated(int rank, int buffer) {
        return plan.buffers().get(buffer).dynamic() && buffers.containsKey(new Owned(rank, buffer));
    }

    byte[] allocate(int rank, int buffer, long size) {
        byte[] bytes = new byte[Math.toIntExact(size)];
        Arrays.fill(bytes, UNWRITTEN);
        buffers.put(new Owned(rank, buffer), bytes);
        return bytes;
    }

    void free(int rank, int buffer) {
        buffers.remove(new Owned(rank, buffer));
    }

    /** One leg's rows, packed. */
    byte[] load(Range range, int leg) {
        byte[] packed = new byte[range.isEmpty() ? 0 : Math.toIntExact(range.bytes())];
        int width = (int) range.rowBytes();
        for (int row = 0; packed.length > 0 && row < range.rows(); row++) {
            System.arraycopy(
                    bytes(range.rank(leg), range.buffer()), start(range, leg, row), packed, row * width, width);
        }
        return packed;
    }

    void store(Range range, int leg, byte[] packed) {
        int width = (int) range.rowBytes();
        for (int row = 0; !range.isEmpty() && row < range.rows(); row++) {
            System.arraycopy(
                    packed, row * width, bytes(range.rank(leg), range.buffer()), start(range, leg, row), width);
        }
    }

    private static int start(Range range, int leg, int row) {
        return Math.toIntExact(range.offset(leg) + row * range.stride());
    }
}
