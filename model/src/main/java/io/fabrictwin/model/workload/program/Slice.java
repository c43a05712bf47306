package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.units.Numbers;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The bytes of a buffer that an op names: all of it, unless the op has an offset or {@code bytes}.
 *
 * @param owner whose number, times {@code bytes}, is added to the offset
 */
record Slice(Names.Declared buffer, long offset, long bytes, Owner owner) {
    enum Owner {
        NOBODY,
        SELF,
        PEER
    }

    /** @param size the op's bytes; if absent, the slice runs to the buffer's end */
    static Slice read(Names.Declared buffer, Fields fields, String offsetField, Optional<Long> size, int ranks) {
        String word = fields.find(offsetField, Types.TEXT).orElse("");
        Owner owner = Stream.of(Owner.SELF, Owner.PEER)
                .filter(each -> each.name().equalsIgnoreCase(word))
                .findFirst()
                .orElse(Owner.NOBODY);
        String has = "buffer " + buffer.name() + " has " + Numbers.grouped(buffer.bytes()) + " bytes";
        if (owner != Owner.NOBODY) {
            long bytes = size.orElse(Math.max(1, buffer.bytes() / ranks));
            if (bytes > buffer.bytes() / ranks) {
                throw fields.error(has + ", too few for " + ranks + " slots of " + Numbers.grouped(bytes)
                        + "; enlarge it, or lower 'bytes'");
            }
            return new Slice(buffer, 0, bytes, owner);
        }
        long offset = fields.find(offsetField, Types.SIZE).orElse(0L);
        long bytes = size.orElse(Math.max(1, buffer.bytes() - offset));
        if (offset + bytes > buffer.bytes()) {
            throw fields.error(has + ", but the op reaches byte " + Numbers.grouped(offset + bytes)
                    + "; enlarge it, or name fewer with 'bytes' and '" + offsetField + "'");
        }
        return new Slice(buffer, offset, bytes, owner);
    }

    /** Makes {@code range} these bytes of rank {@code at}, for an op of {@code self} that is aimed at {@code peer}. */
    void fill(Range range, int at, int self, int peer) {
        long slot =
                switch (owner) {
                    case NOBODY -> 0;
                    case SELF -> self;
                    case PEER -> peer;
                };
        range.set(at, buffer.index(), offset + slot * bytes, bytes);
    }
}
