package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Counts one job's logged elements that differ from the reference's. */
final class Tally {
    static final Column<Long> CHECKED = Column.count("checked_elements");
    static final Column<Long> WRONG = Column.count("wrong_elements");
    /** Normalised elements that are within their tolerance, but not equal. */
    static final Column<Long> ROUNDED = Column.count("rounded_elements");

    private final Explanations explanations;
    private long checked;
    private long wrong;
    private long rounded;
    private Finding.@Nullable Step firstWrong;

    Tally(Plan plan) {
        explanations = new Explanations(plan);
    }

    /** Both buffers hold the elements that {@code copy} logged, from position 0. */
    void compare(LaneCode lane, Instruction copy, ByteBuffer expected, ByteBuffer found) {
        Dtype dtype = copy.dtype();
        checked += copy.bytes() / dtype.bytes();
        if (expected.equals(found)) {
            return;
        }
        int ulps = Objects.requireNonNull(copy.check()).ulps();
        for (int at = 0; at < copy.bytes(); at += dtype.bytes()) {
            long distance = distance(dtype, Elements.bits(dtype, expected, at), Elements.bits(dtype, found, at));
            wrong += distance > ulps ? 1 : 0;
            rounded += distance > 0 && distance <= ulps ? 1 : 0;
        }
        if (wrong > 0 && firstWrong == null) {
            firstWrong = new Finding.Step(
                    Explanations.actor(lane.rank(), lane.lane()),
                    explanations.describe(lane.lane(), copy.tag()),
                    "",
                    true);
        }
    }

    /** In representable values. Signs must agree, except that FNUZ rounds its least negative number to plain zero. */
    static long distance(Dtype dtype, int first, int second) {
        int sign = 1 << (dtype.bytes() * Byte.SIZE - 1);
        if ((first & sign) == (second & sign)) {
            return Math.abs((long) first - second);
        }
        return (first == 0 || second == 0) && (first | second) == (sign | 1) ? 1 : Long.MAX_VALUE;
    }

    Row cells() {
        return Row.EMPTY.with(CHECKED, checked).with(WRONG, wrong).with(ROUNDED, rounded);
    }

    Optional<Finding> finding() {
        return Optional.ofNullable(firstWrong)
                .map(step -> new Finding(
                        Status.RACE,
                        Numbers.grouped(wrong) + " of " + Numbers.grouped(checked)
                                + " elements differ from the CPU reference, first where " + step.actor() + " "
                                + step.action(),
                        List.of(step)));
    }
}
