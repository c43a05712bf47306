package io.fabrictwin.model.hardware;

/** Where a buffer lives. */
public enum Memory {
    GPU,
    HOST
}
