package io.fabrictwin.exec.desktop;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;

/** What went wrong, in the words that the command line would use. */
final class ErrorText {
    private ErrorText() {}

    static String message(Throwable failure) {
        if (failure instanceof BadInputException || failure instanceof HostException) {
            return String.valueOf(failure.getMessage());
        }
        return failure instanceof OutOfMemoryError
                ? "this needs more memory than the window has; make the study smaller, or start it with TWIN_JAVA_OPTS=-Xmx16g, say"
                : "a fault in fabric-twin (" + failure + "); please report it";
    }
}
