package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Numbers;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Expands lanes, one rank's at a time. A program is expanded once as it is compiled, which keeps nothing but finds every
 * error, the contexts and the tags' cells; and again for each rank whose lanes an engine asks for.
 */
final class Expander {
    /** Of all ranks together: the turns of indexed loops, and the ops in them. Each op takes about 100 bytes. */
    static final long MOST_STEPS = 20_000_000;

    private final @Nullable TagCells tags;
    private final boolean surveys;
    private final Op op = new Op();

    /** What the lane's waits so far take of each flag, with every enclosing repeat in its first turn. */
    private final Map<Integer, Long> taken = new HashMap<>();

    /** What they take in that turn of the innermost repeat. */
    private Map<Integer, Long> takenInRepeat = new HashMap<>();

    private long steps;

    /** @param tags null if the program polls nothing */
    Expander(@Nullable TagCells tags, boolean surveys) {
        this.tags = tags;
        this.surveys = surveys;
    }

    Script lane(List<Statement> statements, Bindings bindings) {
        taken.clear();
        takenInRepeat.clear();
        return series(statements, bindings);
    }

    private Expansion series(List<Statement> statements, Bindings bindings) {
        List<Expansion> parts = new ArrayList<>();
        expand(statements, bindings, parts);
        return statements.isEmpty()
                ? new Expansion.Series(parts)
                : placed(statements.get(0).origin(), bindings, () -> new Expansion.Series(parts));
    }

    /** Gives an error its line, rank and indices. */
    static <T> T placed(Origin origin, Bindings bindings, Supplier<T> work) {
        String message;
        try {
            return work.get();
        } catch (IllegalArgumentException e) {
            message = e.getMessage();
        } catch (ArithmeticException e) {
            message = "these ops, or the totals that they wait for, pass 2^63; repeat them less often";
        }
        throw origin.error(message + " (on rank " + bindings.rank() + bindings.indices() + ")");
    }

    /** Counts work towards the limit, and returns it. */
    long spend(long more) {
        steps += Math.min(more, MOST_STEPS + 1);
        if (steps > MOST_STEPS) {
            throw new IllegalArgumentException("on all ranks together, the loops unroll to more than the limit of "
                    + Numbers.grouped(MOST_STEPS) + " turns and ops; use fewer turns or ranks, or a loop whose"
                    + " index no op uses");
        }
        return more;
    }

    private void expand(List<Statement> statements, Bindings bindings, List<Expansion> parts) {
        for (Statement statement : statements) {
            placed(statement.origin(), bindings, () -> {
                spend(bindings.outer() == null ? 0 : 1);
                if (statement instanceof Statement.Action action) {
                    action(action, bindings, parts);
                } else if (statement instanceof Statement.Branch branch) {
                    expand(branch.condition().at(bindings) != 0 ? branch.then() : branch.otherwise(), bindings, parts);
                } else if (statement instanceof Statement.Turns loop) {
                    loop(loop, bindings, parts);
                }
                return parts;
            });
        }
    }

    private void loop(Statement.Turns loop, Bindings bindings, List<Expansion> parts) {
        long turns = loop.count().at(bindings);
        if (loop.index().used) {
            spend(turns);
            for (long turn = 0; turn < turns; turn++) {
                expand(loop.body(), bindings.with(loop.index(), turn), parts);
            }
        } else if (turns > 0) {
            repeat(loop, turns, bindings, parts);
        }
    }

    private void repeat(Statement.Turns loop, long turns, Bindings bindings, List<Expansion> parts) {
        Map<Integer, Long> outside = takenInRepeat;
        Map<Integer, Long> perTurn = new HashMap<>();
        takenInRepeat = perTurn;
        Expansion body = series(loop.body(), bindings);
        takenInRepeat = outside;
        perTurn.forEach((flag, count) -> {
            taken.merge(flag, Math.multiplyExact(turns - 1, count), Math::addExact);
            outside.merge(flag, Math.multiplyExact(turns, count), Math::addExact);
        });
        add(new Expansion.Repeat(loop.index().name, body, Math.multiplyExact(turns, body.size()), perTurn), parts);
    }

    private void action(Statement.Action action, Bindings bindings, List<Expansion> parts) {
        int peers = action.peer().count();
        if (peers == 0) {
            return;
        }
        // What holds for the lowest and the highest of the peers holds for all.
        action.filler().fill(bindings, action.peer().of(bindings, 0), op);
        if (peers > 1) {
            action.filler().fill(bindings, action.peer().of(bindings, peers - 1L), op);
        }
        if (action.tag() != null) {
            action.tag().at(bindings);
        }
        if (tags != null && (surveys ? action.tag() != null : tags.parts(op, action.tag() != null) > 0)) {
            tagged(action, bindings, tags, parts);
        } else if (action.counts()) {
            takenInRepeat.merge(op.signal(), op.value(), Math::addExact);
            add(new Expansion.Ops(action, bindings, 1, taken.merge(op.signal(), op.value(), Math::addExact)), parts);
        } else {
            add(new Expansion.Ops(action, bindings, peers, 0), parts);
        }
    }

    private void tagged(Statement.Action action, Bindings bindings, TagCells cells, List<Expansion> parts) {
        spend(action.peer().count());
        for (int index = 0; index < action.peer().count(); index++) {
            int peer = action.peer().of(bindings, index);
            action.filler().fill(bindings, peer, op);
            if (surveys) {
                cells.survey(op);
            } else {
                add(new Expansion.Tagged(action, bindings, peer, cells.parts(op, action.tag() != null), cells), parts);
            }
        }
    }

    private static void add(Expansion part, List<Expansion> parts) {
        if (part.size() > 0) {
            parts.add(part);
        }
    }
}
