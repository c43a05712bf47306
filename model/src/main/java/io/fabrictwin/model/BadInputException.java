package io.fabrictwin.model;

/** A user's file or argument is wrong (exit status 2). The message names the place and the mend. */
@Api
public final class BadInputException extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public BadInputException(String message) {
        super(message);
    }

    public BadInputException(String message, Throwable cause) {
        super(message, cause);
    }
}
