package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The tables of nccl-tests and rccl-tests, old and new. */
final class NcclTestsLog implements LogReader {
    private static final Pattern STARTING = Pattern.compile("#\\s*Collective test starting:\\s*(?:\\S*/)?(\\S+)");
    private static final Pattern PREAMBLE = Pattern.compile("#\\s*nThread\\b(?:\\s+\\d+\\s+nGpus\\s+(\\d{1,3})\\b)?.*");
    private static final Pattern RANK =
            Pattern.compile("#\\s*Rank\\s+(\\d{1,7})\\s+(?:Group\\s+(\\d{1,7})\\s+)?Pid\\s+\\d+\\s+on\\s+(\\S+).*");
    private static final Pattern HEADER = Pattern.compile("(?i)#?\\s*(size\\s+count\\s+type\\s.*busbw.*)");
    private static final Pattern VERDICT = Pattern.compile("#\\s*Out of bounds values\\s*:\\s*(\\d+).*");
    private static final Pattern FOOTER =
            Pattern.compile("#\\s*(?:Avg bus bandwidth|Collective test concluded:?\\s*(?:\\S*/)?(\\S*)).*");

    private final Sink sink;
    private NcclSweep sweep = new NcclSweep();
    private List<String> header = List.of();
    private String unfinished = "";
    private Origin unfinishedAt;

    NcclTestsLog(Sink sink) {
        this.sink = sink;
        unfinishedAt = sink.at(0);
    }

    @Override
    public boolean claims(String line) {
        return NcclRow.startsAt(line)
                || Stream.of(STARTING, PREAMBLE, HEADER)
                        .anyMatch(start -> start.matcher(line).matches());
    }

    @Override
    public void accept(String whole, Origin origin) {
        Optional<NcclDebugLine> debug = NcclDebugLine.find(whole);
        // A version after a footer begins the next run.
        if (sweep.hasFooter && LoggedVersion.in(whole).isPresent()) {
            close();
        }
        if (!sweep.hasFooter) {
            sweep.library.accept(whole);
        }
        String line = debug.map(this::benchmarkText).orElse(whole);
        if (NcclRow.startsAt(line)) {
            dropUnfinished();
            if (sweep.hasFooter) {
                close();
            }
            unfinishedAt = origin;
            extend(line);
        } else if (!unfinished.isEmpty()
                && Printed.isNumber(Printed.fields(line).get(0))) {
            extend(unfinished + " " + line);
        } else {
            acceptComment(line, origin);
        }
    }

    private String benchmarkText(NcclDebugLine line) {
        int earlier = NcclRow.startsAt(line.before()) || unfinished.isEmpty()
                ? 0
                : Printed.fields(unfinished).size();
        return line.benchmarkText(cells -> NcclRow.endsAPiece(earlier + cells, header));
    }

    private void extend(String row) {
        Optional<NcclRow> parsed = NcclRow.parse(row, header, unfinishedAt);
        unfinished = parsed.isPresent() ? "" : row;
        if (parsed.isPresent() && parsed.get().time().value() > 0) {
            sweep.rows.add(parsed.get());
        } else if (parsed.isPresent()) {
            sink.warn(unfinishedAt, "this row has a time of 0, so it is left out");
        }
    }

    private void acceptComment(String line, Origin origin) {
        Matcher starting = STARTING.matcher(line);
        Matcher preamble = PREAMBLE.matcher(line);
        Matcher rank = RANK.matcher(line);
        Matcher columns = HEADER.matcher(line);
        Matcher footer = FOOTER.matcher(line);
        Matcher verdict = VERDICT.matcher(line);
        if (starting.matches()) {
            if (!sweep.op.isEmpty() || sweep.ranksListed() > 0) {
                close();
            }
            closeIfBegun();
            sweep.op = CollectiveRows.op(starting.group(1));
        } else if (preamble.matches()) {
            closeIfBegun();
            sweep.forgetRanks();
            sweep.gpusPerThread = preamble.group(1) == null ? 1 : Integer.parseInt(preamble.group(1));
        } else if (rank.matches()) {
            closeIfBegun();
            sweep.place(
                    Integer.parseInt(rank.group(1)),
                    rank.group(2) == null ? 0 : Integer.parseInt(rank.group(2)),
                    rank.group(3));
        } else if (columns.matches()) {
            closeIfBegun();
            header = Printed.fields(columns.group(1).toLowerCase(Locale.ROOT));
            sweep.timesTheCpu = header.contains("cputime");
            if (sweep.timesTheCpu) {
                sink.warn(origin, "these are the CPU's times to launch, and not the collective's; run it without -C");
            }
        } else if (verdict.matches()) {
            sweep.failed = !verdict.group(1).equals("0");
            sweep.hasFooter = true;
        } else if (footer.matches()) {
            sweep.hasFooter = true;
            if (footer.group(1) != null && footer.group(1).contains("_perf") && !sweep.rows.isEmpty()) {
                sweep.op = CollectiveRows.op(footer.group(1));
            }
        }
    }

    private void closeIfBegun() {
        if (!sweep.rows.isEmpty() || sweep.hasFooter) {
            close();
        }
    }

    private void dropUnfinished() {
        if (!unfinished.isEmpty()) {
            sink.warn(unfinishedAt, "this row is cut short or garbled, so it is left out");
            unfinished = "";
        }
    }

    @Override
    public void close() {
        dropUnfinished();
        if (!sweep.rows.isEmpty()) {
            sweep.handOver(sink);
        } else if (!sweep.op.isEmpty() || sweep.ranksListed() > 0) {
            sink.warn(sink.at(0), "a run of nccl-tests was cut short before its first row");
        }
        sweep = new NcclSweep();
        header = List.of();
    }
}
