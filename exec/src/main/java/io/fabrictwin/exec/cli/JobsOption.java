package io.fabrictwin.exec.cli;

import io.fabrictwin.model.BadInputException;
import picocli.CommandLine.Option;

/** {@code --jobs}. */
public final class JobsOption {
    private static final int MOST = 4096;

    @Option(names = "--jobs", paramLabel = "N", description = "Points to work on at once. Default: one for each core.")
    int jobs = Runtime.getRuntime().availableProcessors();

    public int count() {
        if (jobs < 1 || jobs > MOST) {
            throw new BadInputException("--jobs " + jobs + ": give a number from 1 to " + MOST);
        }
        return jobs;
    }
}
