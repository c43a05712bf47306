package io.fabrictwin.model.ops;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.units.Rate;

/**
 * A GPU block or a host thread, running its ops in order.
 *
 * @param name in a user's words: "block 3", "context 0"
 * @param job the index of the job that it works for; the lanes of one rank and job meet at each join, so each must join equally often
 * @param rate the most that its direct accesses move, all legs together, in bytes per second
 */
@Api("of")
public record Lane(String name, int job, double rate, Script script) {
    public static Lane of(String name, int job, Script script) {
        return new Lane(name, job, Rate.UNLIMITED, script);
    }

    public Lane limitedTo(double rate) {
        return new Lane(name, job, rate, script);
    }

    public Lane withScript(Script script) {
        return new Lane(name, job, rate, script);
    }
}
