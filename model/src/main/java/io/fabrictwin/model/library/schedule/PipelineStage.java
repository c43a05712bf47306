package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.fifo.UserBytes;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Address;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One block's place in a pipeline: it takes every chunk of its share from the same inlets to the same outlets. */
@SuppressWarnings("ArrayRecordComponent") // They go straight into primitives.
record PipelineStage(Primitive.Block block, Inlet[] inlets, Outlet[] outlets, double rate, long hopCost) {
    /** Moves so many bytes, a slice of the block's geometry at a time. An address that is none is left out. */
    void run(KernelWork work, BlockId id, long bytes, Address source, Address target) {
        long chunk = block.geometry().sliceBytes();
        List<Primitive.Run> runs = new ArrayList<>(2);
        for (Chunks chunks : Chunks.of(bytes, chunk)) {
            long done = chunks.earlier() * chunk;
            runs.add(chunks.run(chunks.bytes(), user(source, done, chunk), user(target, done, chunk)));
        }
        run(work, id, runs);
    }

    private static @Nullable UserBytes user(Address address, long done, long chunk) {
        return address.isNone() ? null : UserBytes.from(address.plus(done), chunk);
    }

    void run(KernelWork work, BlockId id, List<Primitive.Run> runs) {
        List<Primitive> primitives = runs.stream()
                .map(run -> new Primitive(block, inlets, outlets, run, rate))
                .toList();
        work.add(id, inlets, outlets, side -> {
            List<Primitive> own = primitives.stream().map(side).toList();
            Script slices = work.lowering().stage(own);
            // A flushing proxy pays no hop.
            if (hopCost == 0 || own.get(0) != primitives.get(0)) {
                return slices;
            }
            Primitive first = own.get(0);
            return Script.sequence(
                    Script.times(first.dataWaits(), (index, op) -> first.open(0, (int) index, op)),
                    Script.of(op -> op.overhead(hopCost)),
                    slices);
        });
    }
}
