package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.ops.Script;
import java.util.List;

/**
 * The points at which a reader of the plan may leave work out. The plan's own lanes are {@link #EXACT}; only the
 * simulator's short cuts supply another.
 */
public interface Lowering {
    Lowering EXACT = new Lowering() {};

    default CallSchedule schedule(CallSchedule exact) {
        return exact;
    }

    default boolean keeps(ChannelSet channels, int channel) {
        return true;
    }

    /** One stage of a pipeline: the same primitive over equal slices, and then perhaps over a last, shorter one. */
    default Script stage(List<Primitive> runs) {
        return Script.sequence(runs.stream().map(Primitive::script).toList());
    }
}
