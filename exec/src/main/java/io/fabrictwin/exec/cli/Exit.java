package io.fabrictwin.exec.cli;

import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.Status;

/** The exit statuses of the contract. */
public final class Exit {
    public static final int OK = 0;
    public static final int FINDING = 1;
    public static final int BAD_INPUT = 2;
    public static final int HOST = 3;

    private Exit() {}

    public static int of(Run run) {
        return run.status() == Status.OK ? OK : FINDING;
    }
}
