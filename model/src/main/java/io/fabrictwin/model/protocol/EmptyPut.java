package io.fabrictwin.model.protocol;

/** What becomes of a put with no payload, signal or counter. */
public enum EmptyPut {
    /** It is skipped, and so rings nothing. */
    DROP,
    /** It is a zero-byte write to the peer's scratch, which ticks nothing there. */
    POST
}
