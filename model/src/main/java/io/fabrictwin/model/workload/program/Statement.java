package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.ops.Op;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** An item of a lane's {@code ops}, as it was written: for no particular rank, and with its loops rolled up. */
sealed interface Statement {
    Origin origin();

    /** Makes the op for one rank, turn and peer. */
    @FunctionalInterface
    interface Filler {
        /** @throws IllegalArgumentException in a user's words, to which the caller adds the place */
        void fill(Bindings bindings, int peer, Op op);
    }

    /**
     * One op, or one for each other rank.
     *
     * @param counts whether it is a wait whose total is so many more than the lane's earlier such waits took
     * @param tag of a write or put; a read that has one is a poll
     */
    record Action(
            Origin origin,
            Peer peer,
            Filler filler,
            boolean counts,
            @Nullable Expression tag) implements Statement {
        Action(Origin origin, Peer peer, Filler filler) {
            this(origin, peer, filler, false, null);
        }

        Action tagged(Optional<Expression> with) {
            return new Action(origin, peer, filler, counts, with.orElse(null));
        }

        String place(Bindings bindings) {
            return (origin.line() > 0 ? "line " + origin.line() : "as set") + bindings.indices();
        }
    }

    record Turns(Origin origin, Scope.Index index, Expression count, List<Statement> body) implements Statement {}

    record Branch(Origin origin, Expression condition, List<Statement> then, List<Statement> otherwise)
            implements Statement {}
}
