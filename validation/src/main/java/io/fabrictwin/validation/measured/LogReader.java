package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;

/** Reads one benchmark's output a line at a time, passing over the lines of other programs. */
interface LogReader {
    /** Whether only this benchmark prints such a line. It is then given every line until another reader claims one. */
    boolean claims(String line);

    void accept(String line, Origin origin);

    /** Hands over the table that is open, if any. */
    void close();
}
