package io.fabrictwin.model.workload.program;

/** A whole number that depends on the rank and the loop indices. A condition is 1 or 0. */
@FunctionalInterface
interface Expression {
    /** @throws IllegalArgumentException in a user's words, to which the caller adds the place */
    long at(Bindings bindings);

    static Expression constant(long value) {
        return bindings -> value;
    }

    /** Refuses a value below {@code least} or above {@code most}. */
    default Expression within(String field, long least, long most) {
        return bindings -> {
            long value = at(bindings);
            if (value < least || value > most) {
                throw new IllegalArgumentException(field + ": " + value
                        + (value < 0 ? " is negative" : " is out of range") + "; write " + least
                        + (most == Long.MAX_VALUE ? " or more" : " to " + most));
            }
            return value;
        };
    }
}
