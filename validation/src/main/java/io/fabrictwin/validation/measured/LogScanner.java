package io.fabrictwin.validation.measured;

import java.util.Iterator;
import java.util.List;
import java.util.regex.Pattern;

/** Strips what launchers add to a log's lines, and gives each to the reader of the benchmark that printed it. */
final class LogScanner {
    /** No benchmark prints a longer line, and patterns stay quick below it. */
    private static final int LONGEST_LINE = 2000;

    /** mpirun's tags, which can stand in the middle of a row, and terminal colours. */
    private static final Pattern TAG = Pattern.compile("\\[[\\w@.-]+,\\d+\\]<std(?:out|err)>:|\\e\\[[\\d;]*m");

    /** A container log's time stamp; then the rank, as srun, MPICH and torchrun print it. */
    private static final Pattern PREFIX =
            Pattern.compile("^\\s*(?:\\d{4}-\\d\\d-\\d\\dT[\\d:.]+Z\\s+)?(?:\\d+:(?= |$)|\\[(?:rank ?)?\\d+\\]:?)?");

    private LogScanner() {}

    static void read(String text, Sink sink) {
        List<LogReader> readers = List.of(
                new NcclTestsLog(sink),
                new RcclReportLog(sink),
                new PerftestLog(sink),
                new FabtestsLog(sink),
                new OsuLog(sink),
                new MoeBenchmarkLog(sink));
        LogReader current = readers.get(0);
        int number = 0;
        for (Iterator<String> lines = text.lines().iterator(); lines.hasNext(); ) {
            String raw = lines.next();
            number++;
            if (raw.length() > LONGEST_LINE) {
                // A long message of the library may follow a piece of a row.
                raw = raw.substring(0, LONGEST_LINE);
                if (NcclDebugLine.find(raw).isEmpty()) {
                    continue;
                }
            }
            String untagged = TAG.matcher(raw.replace('\u00a0', ' ')).replaceAll(" ");
            String line = PREFIX.matcher(untagged).replaceFirst("").strip();
            for (LogReader reader : readers) {
                if (reader != current && reader.claims(line)) {
                    current.close();
                    current = reader;
                    break;
                }
            }
            current.accept(line, sink.at(number));
        }
        current.close();
    }
}
