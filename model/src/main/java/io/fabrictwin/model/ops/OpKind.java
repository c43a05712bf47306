package io.fabrictwin.model.ops;

/** What an {@link Op} does. Its methods of the same names say which fields each kind uses. */
public enum OpKind {
    SKIP,
    PUT,
    GET,
    FLUSH,
    NOTIFY,
    WAIT,
    FENCE,
    READ,
    WRITE,
    COPY,
    REDUCE,
    COMPUTE,
    ALLOC,
    FREE,
    JOIN,
    ROUND,
    MILESTONE
}
