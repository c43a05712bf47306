package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A script made of phases, such as one for each bucket. Only the phase last asked for is kept, so a lane stays small. */
final class Phases implements Script {
    /** Must give the same ops each time. */
    @FunctionalInterface
    interface Writer {
        void write(int phase, Ops ops);
    }

    private record Written(long start, List<Consumer<Op>> ops) {}

    private final int rank;
    private final Writer writer;
    private final long[] starts;
    private volatile Written last = new Written(0, List.of());

    Phases(int rank, int count, Writer writer) {
        this.rank = rank;
        this.writer = writer;
        starts = new long[count + 1];
        for (int phase = 0; phase < count; phase++) {
            starts[phase + 1] = starts[phase] + write(phase).ops().size();
        }
    }

    static Script once(int rank, Consumer<Ops> writer) {
        return new Phases(rank, 1, (phase, ops) -> writer.accept(ops));
    }

    @Override
    public long size() {
        return starts[starts.length - 1];
    }

    @Override
    public void op(long index, Op op) {
        Written written = last;
        if (index < written.start() || index >= written.start() + written.ops().size()) {
            written = write(phaseOf(index));
            last = written;
        }
        written.ops().get((int) (index - written.start())).accept(op);
    }

    private int phaseOf(long index) {
        int found = Arrays.binarySearch(starts, index);
        int phase = found >= 0 ? found : -found - 2;
        // An empty phase starts where the next does.
        while (starts[phase + 1] == index) {
            phase++;
        }
        return phase;
    }

    private Written write(int phase) {
        Ops ops = new Ops(rank);
        writer.write(phase, ops);
        return new Written(starts[phase], ops.list());
    }
}
