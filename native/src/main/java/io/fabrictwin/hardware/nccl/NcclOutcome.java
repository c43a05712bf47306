package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.gpu.GpuInfo;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.method.Samples;
import io.fabrictwin.hardware.nic.RankPlacement;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.DoubleSummaryStatistics;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** Turns what the ranks report of a library's calls into a row, samples and findings. */
final class NcclOutcome {
    private static final Column<String> VERSION = Column.text("library_version");

    private final CollectiveLibrary library;
    private final CallProgram program;
    private final Job job;
    private final boolean sharesGpus;
    private final List<String> notes = new ArrayList<>();
    private Row cells;

    NcclOutcome(
            CollectiveLibrary library, CallProgram program, RankPlacement placement, SortedMap<Integer, GpuInfo> gpus) {
        this.library = library;
        this.program = program;
        job = program.plan().jobs().get(0);
        Row devices = placement.gpuCells(gpus);
        sharesGpus = devices.get(Repeats.RANKS_PER_GPU) > 1;
        cells = Row.EMPTY
                .with(Repeats.TRANSPORT, library.toString())
                .with(Repeats.HOSTS, (long) placement.hosts())
                .with(devices);
        if (sharesGpus) {
            notes.add("Ranks shared a GPU, so the library took each for a node and joined them by sockets."
                    + " These times are not a cluster's.");
        }
        if (program.ranks().values().stream().anyMatch(HostSteps::skipsAccesses)) {
            notes.add("Only the library's calls and the compute ran. The workload's own copies were left out.");
        }
    }

    boolean sharesGpus() {
        return sharesGpus;
    }

    void ranOn(String version) {
        cells = cells.with(VERSION, version);
    }

    Outcome hung(List<Integer> ranks) {
        String actor = "rank " + ranks.get(0);
        String action = "is still in a call of " + library.name();
        String others = ranks.size() == 2 ? ", and so is 1 more" : ", and so are " + (ranks.size() - 1) + " more";
        Finding hang = new Finding(
                Status.HANG,
                actor + " " + action + (ranks.size() > 1 ? others : "")
                        + "; if the calls are only slow, raise --timeout",
                List.of(new Finding.Step(actor, action, "", true)));
        return new Outcome(
                List.of(measured(job.row(Repeats.ENGINE, Status.HANG))),
                List.of(hang),
                notes,
                Telemetry.NONE,
                List.of());
    }

    /** @param times each rank's nanoseconds for each run, the warm-ups first */
    Outcome finished(
            List<LibraryChoice> choices,
            SortedMap<Integer, List<Reply>> checks,
            SortedMap<Integer, List<Reply>> times,
            int warmUps) {
        List<Finding> findings = tally(checks);
        double[] rounds = IntStream.range(warmUps, warmUps + program.plan().repeats())
                .mapToDouble(run -> roundTime(times.values().stream()
                        .mapToDouble(replies -> replies.get(run).word())
                        .summaryStatistics()))
                .toArray();
        Status status = findings.isEmpty() ? Status.OK : Status.RACE;
        Row row = measured(job.row(Repeats.ENGINE, status, Samples.median(DoubleStream.of(rounds))));
        if (program.isOneCall()
                && choices.stream().map(LibraryChoice::cells).distinct().count() == 1) {
            row = row.with(choices.get(0).cells());
        }
        return new Outcome(
                List.of(row),
                findings,
                notes,
                new Telemetry(choices.stream().map(LibraryChoice::counter).toList(), List.of(), List.of(), List.of()),
                IntStream.range(0, rounds.length)
                        .mapToObj(run -> Samples.row(0, run, Time.toMicros(rounds[run])))
                        .toList());
    }

    /** In picoseconds. nccl-tests takes the mean over the ranks; any other program ends with its last. */
    private double roundTime(DoubleSummaryStatistics nanos) {
        return (program.isOneCall() ? nanos.getAverage() : nanos.getMax())
                * Time.NS
                / program.iterations()
                / program.rounds();
    }

    /** Without what the twin would have chosen. */
    private Row measured(Row planned) {
        Map<String, String> kept = new LinkedHashMap<>(planned.cells());
        kept.keySet().removeAll(LibraryChoice.COLUMNS);
        kept.remove(Columns.BACKEND.name());
        return Row.ofCells(kept).with(cells);
    }

    private List<Finding> tally(SortedMap<Integer, List<Reply>> checks) {
        long checked = 0;
        long wrong = 0;
        List<Finding.Step> steps = new ArrayList<>();
        for (Map.Entry<Integer, List<Reply>> rank : checks.entrySet()) {
            HostSteps host = Objects.requireNonNull(program.ranks().get(rank.getKey()));
            long[] counts = rank.getValue().get(0).words();
            for (int step = 0; step < counts.length; step++) {
                checked += host.checkedCall(step).isEmpty()
                        ? 0
                        : host.checked().get(step).bytes();
                if (wrong == 0 && counts[step] > 0) {
                    steps.add(new Finding.Step("rank " + rank.getKey(), "calls " + host.checkedCall(step), "", true));
                }
                wrong += counts[step];
            }
        }
        cells = cells.with(Repeats.CHECKED_BYTES, checked).with(Repeats.WRONG_BYTES, wrong);
        String summary =
                Numbers.grouped(wrong) + " of " + Numbers.grouped(checked) + " bytes checked are wrong, first as ";
        return steps.stream()
                .map(step -> new Finding(Status.RACE, summary + step.actor() + " " + step.action(), List.of(step)))
                .toList();
    }
}
