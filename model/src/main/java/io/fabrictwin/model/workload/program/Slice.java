package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.util.stream.Stream;

/**
 * The bytes of a buffer that an op names: all of it, unless the op has an offset or {@code bytes}.
 *
 * @param owner whose number, times the size, is the offset
 */
record Slice(Names.BufferRef buffer, String offsetField, Expression offset, Owner owner, int ranks) {
    /** In place of a size: one rank's slot, or all that follows the offset. */
    static final long REST = -1;

    enum Owner {
        NOBODY,
        SELF,
        PEER
    }

    static Slice read(Names.BufferRef buffer, Fields fields, String offsetField, Scope scope) {
        String word = fields.find(offsetField, Types.TEXT).orElse("");
        Owner owner = Stream.of(Owner.SELF, Owner.PEER)
                .filter(each -> each.name().equalsIgnoreCase(word))
                .findFirst()
                .orElse(Owner.NOBODY);
        Expression offset = fields.find(offsetField)
                .filter(node -> owner == Owner.NOBODY)
                .map(node -> scope.expression(node, offsetField, Types.SIZE).within(offsetField, 0, Size.MAX))
                .orElse(Expression.constant(0));
        return new Slice(buffer, offsetField, offset, owner, scope.cluster.ranks());
    }

    /** The op's {@code bytes}, or else {@link #REST}. */
    static Expression size(Fields fields, Scope scope) {
        return fields.find("bytes")
                .map(node -> scope.expression(node, "bytes", Types.size(1)).within("bytes", 1, Size.MAX))
                .orElse(Expression.constant(REST));
    }

    /** Makes {@code range} these bytes of rank {@code at}, for an op that is aimed at {@code peer}. */
    void fill(Range range, Bindings bindings, int at, int peer, long size) {
        long whole = buffer.array().bytes();
        if (owner != Owner.NOBODY) {
            long bytes = size == REST ? Math.max(1, whole / ranks) : size;
            if (bytes > whole / ranks) {
                throw tooSmall(", too few for " + ranks + " slots of " + Numbers.grouped(bytes)
                        + "; enlarge it, or lower 'bytes'");
            }
            range.set(at, buffer.at(bindings), (owner == Owner.SELF ? bindings.rank() : peer) * bytes, bytes);
            return;
        }
        long start = offset.at(bindings);
        long bytes = size == REST ? Math.max(1, whole - start) : size;
        if (start + bytes > whole) {
            throw tooSmall(", but the op reaches byte " + Numbers.grouped(start + bytes)
                    + "; enlarge it, or name fewer with 'bytes' and '" + offsetField + "'");
        }
        range.set(at, buffer.at(bindings), start, bytes);
    }

    private IllegalArgumentException tooSmall(String rest) {
        return new IllegalArgumentException("buffer " + buffer.array().shape().name() + " has "
                + Numbers.grouped(buffer.array().bytes()) + " bytes" + rest);
    }
}
