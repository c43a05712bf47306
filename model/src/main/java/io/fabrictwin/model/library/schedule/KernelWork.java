package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Counters;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.ops.Script;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.BiConsumer;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** What each block does in one launch on one rank. */
public final class KernelWork {
    static final Inlet[] NO_INLETS = {};
    static final Outlet[] NO_OUTLETS = {};

    private final int rank;
    private final Counters counters;
    private final Lowering lowering;
    private final Map<BlockId, Parts> blocks = new LinkedHashMap<>();

    private Script finish = Script.EMPTY;

    /** The closings come after all of the work, so that one send's completion does not hold up the next. */
    private record Parts(List<Script> work, List<Script> closings) {}

    /** A block's ops, made of primitives. Each is passed through {@code side}, which may swap it for a proxy's part in it. */
    @FunctionalInterface
    interface Body {
        Script of(UnaryOperator<Primitive> side);
    }

    public KernelWork(int rank, Counters counters, Lowering lowering) {
        this.rank = rank;
        this.counters = counters;
        this.lowering = lowering;
    }

    public int rank() {
        return rank;
    }

    Counters counters() {
        return counters;
    }

    Lowering lowering() {
        return lowering;
    }

    public void add(BlockId block, Script script) {
        parts(block).work().add(script);
    }

    /** Adds work on some connections, and a lane for the proxy of each inlet that needs a flush. */
    void add(BlockId block, Inlet[] inlets, Outlet[] outlets, Body body) {
        Parts parts = parts(block);
        for (Inlet inlet : inlets) {
            parts.work().add(inlet.open());
        }
        for (Outlet outlet : outlets) {
            parts.work().add(outlet.open());
            parts.closings().add(outlet.close());
        }
        parts.work().add(body.of(UnaryOperator.identity()));
        for (int i = 0; i < inlets.length; i++) {
            Inlet inlet = inlets[i];
            Inlet.Flush flush = inlet.flush();
            if (flush != null) {
                add(
                        new BlockId(
                                block.channels(), block.channel(), block.role() + " flush" + (i > 0 ? " " + i : "")),
                        body.of(primitive -> primitive.flushOf(inlet, flush)));
            }
        }
    }

    /** Ops that the stream runs once every block has finished, as part of the same call. */
    void finishWith(Script script) {
        finish = Script.sequence(finish, script);
    }

    public Script finish() {
        return finish;
    }

    private Parts parts(BlockId block) {
        return blocks.computeIfAbsent(block, any -> new Parts(new ArrayList<>(), new ArrayList<>()));
    }

    /** Gives each block's scripts, in their order. */
    public void forEach(BiConsumer<BlockId, List<Script>> reader) {
        blocks.forEach((block, parts) -> reader.accept(
                block,
                Stream.concat(parts.work().stream(), parts.closings().stream())
                        .filter(script -> script.size() > 0)
                        .toList()));
    }
}
