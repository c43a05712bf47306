package io.fabrictwin.model.plan;

import io.fabrictwin.model.Api;

/** The sizes of an uneven all-to-all. It is asked on any thread, and must always give the same answer. */
@Api("bytes")
@FunctionalInterface
public interface SendCounts {
    /** What one rank sends to another of its group, or to itself. Both are ranks of the cluster. */
    long bytes(int from, int to);
}
