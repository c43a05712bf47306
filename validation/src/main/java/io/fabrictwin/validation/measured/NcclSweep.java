package io.fabrictwin.validation.measured;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableSet;
import java.util.OptionalInt;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.IntStream;

/** One run of nccl-tests: what its preamble and footer say, its rows, and what they imply where the preamble is lost. */
final class NcclSweep {
    private static final int MOST_INFERRED_RANKS = 4096;

    final List<NcclRow> rows = new ArrayList<>();
    final LibraryLog library = new LibraryLog();
    private final Map<Integer, String> hostOfRank = new HashMap<>();
    /** The ranks of each communicator. NCCL_TESTS_SPLIT makes several, which run at once. */
    private final Map<Integer, NavigableSet<Integer>> groups = new HashMap<>();

    String op = "";
    int gpusPerThread = 1;
    boolean hasFooter;
    boolean failed;
    boolean timesTheCpu;

    void place(int rank, int group, String host) {
        hostOfRank.put(rank, host);
        groups.computeIfAbsent(group, unused -> new TreeSet<>()).add(rank);
    }

    int ranksListed() {
        return hostOfRank.size();
    }

    void forgetRanks() {
        hostOfRank.clear();
        groups.clear();
    }

    void handOver(Sink sink) {
        NcclRow largest =
                rows.stream().max(Comparator.comparingLong(NcclRow::bytes)).orElseThrow();
        List<String> told = new ArrayList<>();
        List<String> untold = new ArrayList<>();
        Row shared = Row.EMPTY.with(Measurement.KIND, CollectiveRows.KIND);
        String name = op.isEmpty() ? impliedOp(largest) : op;
        if (name.isEmpty()) {
            untold.add("the op");
        } else {
            shared = shared.with(CollectiveRows.OP, name);
            told.add(name + (op.isEmpty() ? " (from its columns)" : ""));
        }
        // An excerpt may list only some ranks.
        boolean listed = !hostOfRank.isEmpty() && Collections.max(hostOfRank.keySet()) == hostOfRank.size() - 1;
        OptionalInt implied = impliedRanks(name, largest);
        listed &= implied.isEmpty() || implied.getAsInt() <= hostOfRank.size();
        if (listed) {
            int nodes = new HashSet<>(hostOfRank.values()).size();
            shared = shared.with(CollectiveRows.layout(hostOfRank.size(), nodes));
            told.add(hostOfRank.size() + " ranks on " + nodes + (nodes == 1 ? " node" : " nodes"));
        } else if (implied.isPresent()) {
            shared = shared.with(Columns.RANKS, (long) implied.getAsInt());
            told.add(implied.getAsInt() + " ranks (from its sizes and bandwidths)");
            untold.add("the nodes");
        } else {
            untold.add("the ranks and nodes");
        }
        Row environment =
                library.settings().with(CollectiveRows.launch(gpusPerThread)).with(listed ? split() : Row.EMPTY);
        environment.cells().forEach((key, value) -> told.add(key + "=" + value));
        sink.note("nccl-tests" + (told.isEmpty() ? "" : "; the log gives " + String.join(", ", told))
                + (untold.isEmpty() ? "" : "; the study must give " + String.join(", ", untold)));
        // Hypercube counts its bandwidth in a way of its own.
        if (!name.equals("hypercube") && !timesTheCpu) {
            rows.forEach(row -> sink.checkAgreement(row.origin(), row.bytes(), row.time(), row.bandwidth()));
        }
        List<Measurement> measurements = measurements(shared.with(environment));
        CollectiveRows.warnOfWrongResults(measurements, sink);
        sink.addAll(measurements, hasFooter ? "" : "the table has no footer, so the log may have been cut short");
    }

    private Row split() {
        if (groups.size() < 2) {
            return Row.EMPTY;
        }
        NavigableSet<Integer> group = groups.values().iterator().next();
        int stride = group.size() == 1 ? 1 : (group.last() - group.first()) / (group.size() - 1);
        return Row.EMPTY
                .with(Column.text("workload.group.size"), String.valueOf(group.size()))
                .with(Column.text("workload.group.stride"), String.valueOf(stride));
    }

    private List<Measurement> measurements(Row shared) {
        boolean allWrong = failed && rows.stream().noneMatch(NcclRow::wrong);
        List<Measurement> measurements = new ArrayList<>();
        for (NcclRow printed : rows) {
            Row row = shared.with(Columns.STATUS, printed.wrong() || allWrong ? Status.RACE : Status.OK)
                    .with(Columns.BYTES, printed.bytes())
                    .with(Columns.TIME_US, printed.time().value())
                    .with(Columns.BUS_GB_PER_S, printed.busBandwidth().value())
                    .with(Measurement.MEASURED_BY, "nccl-tests")
                    .with(CollectiveRows.DATATYPE, printed.type())
                    .with(library.choiceFor(printed))
                    .with(printed.choice());
            if (printed.inPlaceTime().isPresent()) {
                row = row.with(
                        CollectiveRows.IN_PLACE_TIME_US, printed.inPlaceTime().getAsDouble());
            }
            measurements.add(new Measurement(row, printed.origin()));
        }
        return measurements;
    }

    /** Empty where the columns fit more than one op. */
    private static String impliedOp(NcclRow row) {
        boolean reduces = !row.reduction().isEmpty() && !row.reduction().equals("none");
        boolean rooted = row.root().orElse(-1) >= 0;
        if (row.parts() > 1) {
            if (rooted) {
                return "";
            }
            return reduces ? "reduce-scatter" : row.uncheckedInPlace() ? "all-to-all" : "all-gather";
        }
        if (rooted) {
            return reduces ? "reduce" : "broadcast";
        }
        if (row.uncheckedInPlace()) {
            return row.admitsBusFactor(1) ? "send-recv" : "all-to-all";
        }
        return reduces && (!row.admitsBusFactor(1) || row.root().isPresent()) ? "all-reduce" : "";
    }

    private OptionalInt impliedRanks(String name, NcclRow largest) {
        if (largest.parts() > 1 && largest.parts() <= Limits.RANKS && !name.equals("all-reduce")) {
            return OptionalInt.of((int) largest.parts());
        }
        if (!Set.of("all-reduce", "all-to-all").contains(name)) {
            return OptionalInt.empty();
        }
        double passes = name.equals("all-reduce") ? 2 : 1;
        int[] fitting = IntStream.rangeClosed(2, MOST_INFERRED_RANKS)
                .filter(ranks -> rows.stream().allMatch(row -> row.admitsBusFactor(passes * (ranks - 1) / ranks)))
                .toArray();
        return fitting.length == 1 ? OptionalInt.of(fitting[0]) : OptionalInt.empty();
    }
}
