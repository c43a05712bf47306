package io.fabrictwin.model.workload.program;

import java.util.ArrayDeque;
import org.jspecify.annotations.Nullable;

/** The rank that runs an op, and the value of each loop index around it, the innermost first. */
record Bindings(
        int rank,
        Scope.@Nullable Index index,
        long value,
        @Nullable Bindings outer) {
    static Bindings of(int rank) {
        return new Bindings(rank, null, 0, null);
    }

    Bindings with(Scope.Index inner, long turn) {
        return new Bindings(rank, inner, turn, this);
    }

    long get(Scope.Index wanted) {
        for (Bindings each = this; each != null; each = each.outer) {
            if (each.index == wanted) {
                return each.value;
            }
        }
        throw new AssertionError(wanted.name + " is used outside its loop");
    }

    /** The outermost first, to follow other words: ", e = 1, k = 2". */
    String indices() {
        ArrayDeque<String> words = new ArrayDeque<>();
        for (Bindings each = this; each != null && each.index != null; each = each.outer) {
            words.push(", " + each.index.name + " = " + each.value);
        }
        return String.join("", words);
    }
}
