package io.fabrictwin.exec;

import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.output.Printable;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.io.PrintWriter;
import java.io.UncheckedIOException;
import java.nio.file.InvalidPathException;
import java.util.concurrent.ExecutionException;
import picocli.CommandLine;

/** Says what went wrong in a line, with no stack trace unless {@code TWIN_DEBUG} is set. */
final class Failures {
    private Failures() {}

    static int usage(CommandLine.ParameterException e) {
        PrintWriter err = e.getCommandLine().getErr();
        err.println("error: " + Printable.of(String.valueOf(e.getMessage())));
        CommandLine.UnmatchedArgumentException.printSuggestions(e, err);
        err.println("See '" + e.getCommandLine().getCommandSpec().qualifiedName() + " --help'.");
        return Exit.BAD_INPUT;
    }

    static int report(Throwable thrown, PrintWriter err) {
        Throwable failure = thrown;
        while (failure instanceof CommandLine.ExecutionException
                || failure instanceof ExecutionException
                || failure instanceof UncheckedIOException) {
            if (failure.getCause() == null) {
                break;
            }
            failure = failure.getCause();
        }
        err.println("error: " + Printable.of(message(failure)));
        if (System.getenv("TWIN_DEBUG") != null) {
            thrown.printStackTrace(err);
        }
        return failure instanceof BadInputException || failure instanceof InvalidPathException
                ? Exit.BAD_INPUT
                : Exit.HOST;
    }

    private static String message(Throwable failure) {
        if (failure instanceof BadInputException || failure instanceof HostException) {
            return String.valueOf(failure.getMessage());
        }
        if (failure instanceof InvalidPathException || failure instanceof IOException) {
            return failure.getMessage() + "; check the path and the disk";
        }
        if (failure instanceof OutOfMemoryError) {
            return "this run needs more than the heap's "
                    + Size.format(Runtime.getRuntime().maxMemory())
                    + "; raise it with TWIN_JAVA_OPTS=-Xmx16g, say, or use --jobs 1, fewer cluster.nodes or a smaller sweep";
        }
        return "a fault in fabric-twin (" + failure
                + "); please report it, with the output of this command under TWIN_DEBUG=1";
    }
}
