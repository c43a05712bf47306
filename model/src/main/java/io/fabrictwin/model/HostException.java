package io.fabrictwin.model;

/** This host lacks something, or a device or rank failed (exit status 3). The message names the mend. */
public final class HostException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public HostException(String message) {
        super(message);
    }

    public HostException(String message, Throwable cause) {
        super(message, cause);
    }
}
