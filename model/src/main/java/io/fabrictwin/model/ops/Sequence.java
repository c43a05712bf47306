package io.fabrictwin.model.ops;

import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Scripts, none of them empty, one after another.
 *
 * @param starts the index of each part's first op, and then the size
 */
record Sequence(Script[] parts, long[] starts) implements Script {
    static Sequence of(List<Script> parts) {
        Script[] filled = parts.stream().filter(part -> part.size() > 0).toArray(Script[]::new);
        long[] starts = new long[filled.length + 1];
        for (int i = 0; i < filled.length; i++) {
            starts[i + 1] = Math.addExact(starts[i], filled[i].size());
        }
        return new Sequence(filled, starts);
    }

    @Override
    public long size() {
        return starts[parts.length];
    }

    @Override
    public void op(long index, Op op) {
        int part = partAt(index);
        parts[part].op(index - starts[part], op);
    }

    @Override
    public @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
        for (int part = partAt(index); part < parts.length; part++) {
            SteadyStretch found = parts[part].nextSteady(Math.max(0, index - starts[part]), leastTurns);
            if (found != null) {
                return found.after(starts[part]);
            }
        }
        return null;
    }

    int partAt(long index) {
        int found = Arrays.binarySearch(starts, index);
        return found >= 0 ? found : -found - 2;
    }
}
