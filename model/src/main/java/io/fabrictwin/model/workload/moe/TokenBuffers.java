package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import java.util.function.IntBinaryOperator;
import java.util.function.IntToLongFunction;
import java.util.stream.IntStream;

/**
 * Where tokens start, arrive and end up. Calls alternate between two inboxes, so a fast rank cannot overwrite what a slow
 * one still reads. Rows are packed: a plan follows how many tokens go where, and not which.
 */
final class TokenBuffers {
    static final int SETS = 2;

    private final MoeShape shape;
    private final Direction direction;
    private final long rowBytes;
    private final long[][] firstRow;
    private final int source;
    private final int inbox;
    private final int output;

    /**
     * @param parts the runs of rows in an inbox
     * @param rows how many rows a rank receives in one part
     * @param sourceRows how many rows a rank sends from
     */
    TokenBuffers(
            Settings settings,
            PlanBuilder plan,
            MoeShape shape,
            Direction direction,
            long rowBytes,
            IntToLongFunction sourceRows,
            int parts,
            IntBinaryOperator rows) {
        this.shape = shape;
        this.direction = direction;
        this.rowBytes = rowBytes;
        firstRow = IntStream.range(0, shape.ranks())
                .mapToObj(rank -> prefixSums(parts, part -> rows.applyAsInt(rank, part)))
                .toArray(long[][]::new);
        long[] sent = IntStream.range(0, shape.ranks()).mapToLong(sourceRows).toArray();
        source = add(settings, plan, "source", rank -> sent[rank] * rowBytes);
        inbox = add(settings, plan, "inbox", rank -> SETS * received(rank));
        output = add(settings, plan, "output", this::outputBytes);
    }

    /** The sum before each index, and then the total. */
    static long[] prefixSums(int size, IntToLongFunction value) {
        long[] sums = new long[size + 1];
        for (int i = 0; i < size; i++) {
            sums[i + 1] = sums[i] + value.applyAsLong(i);
        }
        return sums;
    }

    /** {@code bytes} takes a rank's index in its group. */
    int add(Settings settings, PlanBuilder plan, String name, IntToLongFunction bytes) {
        return plan.buffer(new Buffer(
                Types.word(direction) + " " + name,
                settings.get(WorkloadKeys.MEMORY),
                rank -> bytes.applyAsLong(rank % shape.ranks()),
                false));
    }

    int source() {
        return source;
    }

    Op fromSource(Op op, int rank, long row, long rows) {
        return op.from(rank, source, row * rowBytes, rows * rowBytes);
    }

    Op intoInbox(Op op, int rank, long call, int part, long row, long rows) {
        int index = rank % shape.ranks();
        long offset = call % SETS * received(index) + (firstRow[index][part] + row) * rowBytes;
        return op.into(rank, inbox, offset, rows * rowBytes);
    }

    /**
     * Hands over what has arrived. Combine sums it, which costs its memory traffic.
     *
     * @param inPlace whether dispatch's senders knew where each token belongs, so that packing takes no time
     */
    Script unpack(int rank, long call, boolean inPlace) {
        long bytes = received(rank % shape.ranks());
        if (bytes == 0) {
            return Script.sequence();
        }
        long offset = call % SETS * bytes;
        if (direction == Direction.DISPATCH) {
            return Script.of(op -> op.copy()
                    .from(rank, inbox, offset, bytes)
                    .into(rank, output, 0, bytes)
                    .fused(inPlace));
        }
        return Script.sequence(Script.of(op -> op.read().from(rank, inbox, offset, bytes)), Script.of(op -> op.write()
                .into(rank, output, 0, outputBytes(rank % shape.ranks()))));
    }

    private long received(int index) {
        return firstRow[index][firstRow[index].length - 1] * rowBytes;
    }

    private long outputBytes(int index) {
        return direction == Direction.DISPATCH ? received(index) : shape.tokens() * rowBytes;
    }
}
