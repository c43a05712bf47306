package io.fabrictwin.sim.fold;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.sim.memory.Rotation;
import java.util.stream.Stream;

/**
 * One period's ops of a lane, as a pattern for the rest of its script. An op repeats the one a period before if only its
 * bytes have moved, by the rotation, and a flag's value by just what that flag gains each period.
 */
public final class Stretch {
    /** A longer pattern is not worth its memory. */
    private static final int LONGEST = 1 << 17;

    private final Rotation rotation;
    private final FlagGains flags;
    private Op[] pattern = {};
    private long[] gains = {};
    private Op next = new Op();
    private Script script = Script.sequence();
    private int rank;
    private long start;
    private int length;
    private long opsRead;

    /** How much a rank's flag grew in the period. */
    @FunctionalInterface
    public interface FlagGains {
        long of(int rank, int flag);
    }

    public Stretch(Rotation rotation, FlagGains flags) {
        this.rotation = rotation;
        this.flags = flags;
    }

    /** Turns to a script whose periods of {@code length} ops begin at {@code start}. Returns false if it cannot. */
    public boolean take(Script script, int rank, long start, long length) {
        this.script = script;
        this.rank = rank;
        this.start = start;
        this.length = (int) length;
        return start >= 0 && length <= LONGEST;
    }

    /**
     * The last op, at most {@code goal}, up to which each repeats the one a period before.
     *
     * @param known such an op; 0 if none is known yet
     */
    public long repeatsUpTo(long known, long goal) {
        long index = Math.max(known + 1, start + length);
        if (!readPattern(index - length)) {
            return index - 1;
        }
        long end = Math.min(goal + 1, script.size());
        for (int i = 0; index < end; index++) {
            script.op(index, next);
            opsRead++;
            Op before = pattern[i];
            if (!next.isLike(before)
                    || next.value() != before.value() + gains[i]
                    || !rotates(before.source(), next.source())
                    || !rotates(before.target(), next.target())
                    || !rotates(before.addend(), next.addend())) {
                break;
            }
            pattern[i] = next;
            next = before;
            i = i + 1 == length ? 0 : i + 1;
        }
        return index - 1;
    }

    public long opsRead() {
        return opsRead;
    }

    private boolean rotates(Range before, Range after) {
        if (before.isEmpty()) {
            return true;
        }
        rotation.learn(before.buffer(), before.offset(), after.offset());
        return rotation.apply(before.buffer(), before.offset()) == after.offset();
    }

    private boolean readPattern(long first) {
        if (pattern.length < length) {
            pattern = Stream.generate(Op::new).limit(length).toArray(Op[]::new);
            gains = new long[length];
        }
        for (int i = 0; i < length; i++) {
            Op op = pattern[i];
            script.op(first + i, op);
            opsRead++;
            gains[i] = gain(op, 0);
            for (int leg = 1; leg < op.legs(); leg++) {
                if (gain(op, leg) != gains[i]) {
                    return false;
                }
            }
            // A milestone's time is that of its last passing, which may lie among the skipped periods.
            if (op.kind() == OpKind.MILESTONE) {
                return false;
            }
        }
        return true;
    }

    private long gain(Op op, int leg) {
        if (op.kind() == OpKind.WAIT) {
            return flags.of(rank, op.signal() + leg);
        }
        return op.isStore() ? flags.of(op.peer() + leg, op.signal()) : 0;
    }
}
