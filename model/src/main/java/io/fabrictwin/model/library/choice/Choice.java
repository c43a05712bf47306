package io.fabrictwin.model.library.choice;

/** What the library chose for a call. */
public record Choice(Algorithm algorithm, Protocol protocol, int channels) {}
