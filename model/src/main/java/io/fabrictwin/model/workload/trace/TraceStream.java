package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.units.Size;
import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.zip.GZIPInputStream;
import org.apache.commons.io.input.BoundedInputStream;
import org.apache.commons.io.input.ProxyInputStream;

/** A trace's bytes, unpacked and held to the limits on its size. It tells the {@link WorkMeter} how far it is. */
final class TraceStream extends ProxyInputStream {
    private static final long MOST_BYTES = 16L << 30;
    private static final int MOST_EVENT_BYTES = 8 << 20;
    /** Real traces unpack to 10 or 20 times their size. */
    private static final int MOST_INFLATION = 200;

    private static final int INFLATION_COUNTS_FROM = 64 << 20;

    private final Path file;
    private final BoundedInputStream stored;
    private final long storedBytes;
    private long count;
    private long eventLimit = Long.MAX_VALUE;

    /** What is read while it runs counts as one event. */
    @FunctionalInterface
    interface EventReader<T> {
        T read() throws IOException;
    }

    private TraceStream(Path file, BoundedInputStream stored, boolean packed) throws IOException {
        super(new BufferedInputStream(packed ? new GZIPInputStream(stored, 1 << 16) : stored));
        this.file = file;
        this.stored = stored;
        storedBytes = Files.size(file);
    }

    /** @param stored the file's own bytes */
    static TraceStream of(Path file, InputStream stored, boolean packed) throws IOException {
        return new TraceStream(
                file, BoundedInputStream.builder().setInputStream(stored).get(), packed);
    }

    /** An event is held in memory whole, so it has a limit of its own. */
    <T> T event(EventReader<T> reader) throws IOException {
        eventLimit = count + MOST_EVENT_BYTES;
        T event = reader.read();
        eventLimit = Long.MAX_VALUE;
        return event;
    }

    @Override
    protected void afterRead(int bytes) {
        count += Math.max(0, bytes);
        if (Math.max(count, storedBytes) > MOST_BYTES) {
            throw new BadInputException(
                    file + ": the trace is past the limit of " + Size.format(MOST_BYTES) + "; record fewer steps");
        }
        if (count > eventLimit) {
            throw new BadInputException(file + ": one event is past the limit of " + Size.format(MOST_EVENT_BYTES)
                    + "; export the trace again, unedited");
        }
        if (count > INFLATION_COUNTS_FROM && count > MOST_INFLATION * stored.getCount()) {
            throw new BadInputException(file + ": this unpacks past the limit of " + MOST_INFLATION
                    + " times its size; if it is a trace, unpack it first");
        }
        WorkMeter.report((double) stored.getCount() / Math.max(1, storedBytes));
    }
}
