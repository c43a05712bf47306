package io.fabrictwin.model.config;

import io.fabrictwin.model.HostException;
import io.fabrictwin.model.units.Size;
import java.nio.file.Path;
import java.util.function.Supplier;

/** Names the file that is within its limit but does not fit in this JVM's heap. */
public final class HeapGuard {
    private HeapGuard() {}

    public static <T> T reading(Path file, Supplier<T> reader) {
        try {
            return reader.get();
        } catch (OutOfMemoryError e) {
            throw new HostException(
                    file + ": reading this needs more than the heap's "
                            + Size.format(Runtime.getRuntime().maxMemory())
                            + "; give a smaller file, or raise the heap with TWIN_JAVA_OPTS=-Xmx16g, say",
                    e);
        }
    }
}
