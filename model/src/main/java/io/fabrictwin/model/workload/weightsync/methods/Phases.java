package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.library.GpuStream;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;

/** A script made of phases, such as one for each bucket. Only the phase last asked for is kept, so a lane stays small. */
final class Phases implements Script {
    /** Must give the same ops each time. */
    @FunctionalInterface
    interface PhaseWriter {
        void write(int phase, PhaseOps ops);
    }

    private record Written(long start, List<Consumer<Op>> ops) {}

    private final int rank;
    private final PhaseWriter writer;
    private final long[] starts;
    private final List<List<PhaseOps.CallSite>> calls = new ArrayList<>();
    private volatile Written last = new Written(0, List.of());

    Phases(int rank, int count, PhaseWriter writer) {
        this.rank = rank;
        this.writer = writer;
        starts = new long[count + 1];
        for (int phase = 0; phase < count; phase++) {
            PhaseOps ops = write(phase);
            starts[phase + 1] = starts[phase] + ops.list().size();
            calls.add(List.copyOf(ops.calls()));
        }
    }

    static Phases once(int rank, Consumer<PhaseOps> writer) {
        return new Phases(rank, 1, (phase, ops) -> writer.accept(ops));
    }

    /** Puts the ops on a stream, with the calls in between. */
    void issue(GpuStream stream) {
        long from = 0;
        for (int phase = 0; phase < calls.size(); phase++) {
            for (PhaseOps.CallSite site : calls.get(phase)) {
                long to = starts[phase] + site.after();
                stream.ops(new PhaseSpan(this, from, to - from));
                stream.call(site.call(), site.input(), site.output());
                from = to;
            }
        }
        stream.ops(new PhaseSpan(this, from, size() - from));
    }

    private record PhaseSpan(Phases all, long from, long size) implements Script {
        @Override
        public void op(long index, Op op) {
            all.op(from + index, op);
        }
    }

    @Override
    public long size() {
        return starts[starts.length - 1];
    }

    @Override
    public void op(long index, Op op) {
        Written written = last;
        if (index < written.start() || index >= written.start() + written.ops().size()) {
            int phase = phaseOf(index);
            written = new Written(starts[phase], write(phase).list());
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

    private PhaseOps write(int phase) {
        PhaseOps ops = new PhaseOps(rank);
        writer.write(phase, ops);
        return ops;
    }
}
