package io.fabrictwin.model.workload.collective;

/** What the library chose for a call. */
record Choice(Algorithm algorithm, Protocol protocol, int channels) {}
