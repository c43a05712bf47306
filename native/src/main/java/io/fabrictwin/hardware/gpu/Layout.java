package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Size;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * Where things lie on each rank. Data memory holds the plan's buffers and then the log. Control memory holds the
 * executor's own words, the plan's flags, and then the lanes' reports and time stamps.
 */
final class Layout {
    static final int ABORT_WORD = 0;
    static final int GATE_WORD = 1;

    private static final int FIRST_FLAG = 16;
    private static final int BUFFER_ALIGNMENT = 256;
    private static final long MAX_BYTES = 1536 * Size.MIB;

    private final int[] bufferStarts;
    private final int[] logEnds;
    private final int[] controlEnds;

    Layout(Plan plan, int ranks) {
        bufferStarts = new int[plan.buffers().size() + 1];
        for (int index = 0; index < plan.buffers().size(); index++) {
            long bytes = IntStream.range(0, ranks)
                    .mapToLong(plan.buffers().get(index)::bytes)
                    .max()
                    .orElse(0);
            bufferStarts[index + 1] = within(bufferStarts[index] + roundUp(bytes, BUFFER_ALIGNMENT));
        }
        logEnds = new int[ranks];
        Arrays.fill(logEnds, logStart());
        controlEnds = new int[ranks];
        Arrays.fill(controlEnds, FIRST_FLAG + plan.flags().size());
    }

    static long roundUp(long bytes, int unit) {
        return (bytes + unit - 1) / unit * unit;
    }

    private static int within(long bytes) {
        if (bytes > MAX_BYTES) {
            throw new BadInputException("a rank's buffers and logged results are past the GPU executor's limit of "
                    + Size.format(MAX_BYTES) + "; make the workload smaller");
        }
        return (int) bytes;
    }

    /** The start of a range's first row. */
    Place place(Range range) {
        return new Place(range.rank(), range.rankStep(), bufferStarts[range.buffer()] + (int) range.offset(), (int)
                range.offsetStep());
    }

    static int flag(int index) {
        return FIRST_FLAG + index;
    }

    /** Takes room in a rank's log for each of several legs. */
    Place log(int rank, int legs, int bytes) {
        int step = (int) roundUp(bytes, Instruction.PACK);
        Place place = new Place(rank, 0, logEnds[rank], step);
        logEnds[rank] = within(logEnds[rank] + (long) legs * step);
        return place;
    }

    /** Takes a word of a rank's control memory. */
    Place word(int rank) {
        return Place.at(rank, controlEnds[rank]++);
    }

    int ranks() {
        return logEnds.length;
    }

    int logStart() {
        return bufferStarts[bufferStarts.length - 1];
    }

    int dataBytes() {
        return Math.max(BUFFER_ALIGNMENT, Arrays.stream(logEnds).max().orElse(0));
    }

    int controlWords() {
        return Arrays.stream(controlEnds).max().orElse(0);
    }
}
