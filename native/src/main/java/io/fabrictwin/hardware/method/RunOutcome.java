package io.fabrictwin.hardware.method;

import io.fabrictwin.hardware.program.Instruction;
import io.fabrictwin.hardware.program.Marks;
import io.fabrictwin.hardware.program.Structs.CheckTotals;
import io.fabrictwin.hardware.program.Structs.StuckLane;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Explanations;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Time;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.SortedMap;
import java.util.function.ToLongFunction;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Turns the ranks' reports into rows, samples and findings. */
public final class RunOutcome {
    private static final Column<String> KERNEL = Column.text("kernel");

    private final Survey survey;
    private final Plan plan;
    private final SortedMap<Integer, RankReport> reports;
    private final Duration timeout;
    private final Explanations explanations;

    public RunOutcome(Survey survey, SortedMap<Integer, RankReport> reports, Duration timeout) {
        this.survey = survey;
        this.plan = survey.plan();
        this.reports = reports;
        this.timeout = timeout;
        explanations = new Explanations(plan);
    }

    /** The arguments say what the plan ran on: in every row, in notes and in telemetry. */
    public Outcome outcome(Row cells, List<String> notes, List<Row> counters) {
        boolean finished = reports.values().stream().allMatch(RankReport::finished);
        List<Finding> findings = Stream.concat(wrongBytes().stream(), finished ? Stream.empty() : Stream.of(hang()))
                .toList();
        Status status = findings.stream().map(Finding::status).reduce(Status.OK, Status::worse);
        Row common = Row.EMPTY
                .with(Columns.PEAK_MEMORY_BYTES, peakMemory())
                .with(cells)
                .with(KERNEL, Types.word(survey.target().kernel()))
                .with(Repeats.CHECKED_BYTES, sum(report -> report.checks().checkedBytes()))
                .with(Repeats.WRONG_BYTES, sum(report -> report.checks().wrongBytes()));
        if (survey.target().inKernels()) {
            common = common.with(Repeats.CHECKED_ELEMENTS, sum(report -> report.checks()
                            .checkedElements()))
                    .with(Repeats.WRONG_ELEMENTS, sum(report -> report.checks().wrongElements()))
                    .with(Repeats.ROUNDED_ELEMENTS, sum(report -> report.checks()
                            .roundedElements()));
        }
        List<Row> rows = new ArrayList<>();
        List<Row> samples = new ArrayList<>();
        for (int job = 0; job < plan.jobs().size(); job++) {
            rows.add((finished
                            ? timed(job, status, samples)
                            : plan.jobs().get(job).row(Repeats.ENGINE, status))
                    .with(common));
        }
        return new Outcome(
                rows,
                findings,
                Stream.concat(notes.stream(), kernelNotes()).toList(),
                new Telemetry(counters, List.of(), List.of(), List.of()),
                samples);
    }

    private Stream<String> kernelNotes() {
        if (!survey.target().inKernels()) {
            return Stream.empty();
        }
        int threads =
                reports.values().stream().mapToInt(RankReport::threads).min().orElseThrow();
        Stream<String> always = Stream.of(
                "A run meets only a few orders, so `ok` here is no proof: `twin check` tries them all.",
                "Blocks had up to " + threads + " threads, the most with which every lane is resident at once.");
        return Stream.concat(
                always,
                survey.rounds().kept() == 0
                        ? Stream.empty()
                        : Stream.of(
                                "A long plan was run by replaying its first rounds, so what follows its last did not run."));
    }

    private Row timed(int index, Status status, List<Row> samples) {
        Job job = plan.jobs().get(index);
        Marks marks = survey.marks();
        int rounds = marks.rounds(index);
        double[] times =
                new double[plan.repeats() * Math.max(rounds, survey.rounds().all())];
        for (int i = 0; i < times.length; i++) {
            int run = i / rounds;
            int round = i % rounds;
            times[i] = latest(run, marks.round(index, round))
                    - (round == 0 ? 0 : latest(run, marks.round(index, round - 1)));
            samples.add(Samples.row(index, i, Time.toMicros(times[i])));
        }
        Row row = job.row(Repeats.ENGINE, status, Samples.median(DoubleStream.of(times)))
                .with(Columns.WIRE_BYTES, Math.round((double) survey.wireBytes(index) / rounds));
        if (plan.jobs().size() == 1 && survey.target().nic().isPresent()) {
            row = row.with(Columns.DOORBELLS, Math.round((double) sum(RankReport::doorbells) / rounds));
        }
        for (int milestone = 0; milestone < job.milestones().size(); milestone++) {
            int slot = marks.milestone(index, milestone);
            double time = Samples.median(IntStream.range(0, survey.runs()).mapToDouble(run -> latest(run, slot)));
            row = time > 0 ? row.with(job.milestones().get(milestone), Time.toMicros(time)) : row;
        }
        return row;
    }

    /** When the last rank passed a mark, in picoseconds. Each rank counts from when it left the run's opening barrier. */
    private double latest(int run, int slot) {
        int at = run * survey.marks().slots() + slot;
        return reports.values().stream()
                        .mapToLong(report -> report.marks()[at])
                        .max()
                        .orElseThrow()
                * (double) Time.NS;
    }

    private long peakMemory() {
        return survey.parts().stream()
                .mapToLong(Survey.Part::peakGpuBytes)
                .max()
                .orElseThrow();
    }

    private long sum(ToLongFunction<RankReport> count) {
        return reports.values().stream().mapToLong(count).sum();
    }

    private Optional<Finding> wrongBytes() {
        return reports.entrySet().stream()
                .filter(entry -> entry.getValue().checks().wrongBytes() > 0)
                .findFirst()
                .map(entry -> {
                    int rank = entry.getKey();
                    CheckTotals wrong = entry.getValue().checks();
                    Finding.Step step = new Finding.Step("rank " + rank, "checks its buffers after the run", "", true);
                    if (wrong.wrongLane() != Op.NONE) {
                        Lane lane = survey.part(rank).lanes().get((int) wrong.wrongLane());
                        step = new Finding.Step(
                                Explanations.actor(rank, lane), explanations.describe(lane, wrong.wrongOp()), "", true);
                    }
                    return new Finding(
                            Status.RACE,
                            Numbers.grouped(sum(report -> report.checks().wrongBytes())) + " of "
                                    + Numbers.grouped(
                                            sum(report -> report.checks().checkedBytes()))
                                    + " bytes checked are wrong, first " + survey.describePlace(wrong.wrongPlace())
                                    + ", as "
                                    + step.actor() + " " + step.action(),
                            List.of(step));
                });
    }

    private Finding hang() {
        List<Explanations.Blocked> waits = new ArrayList<>();
        List<Explanations.Blocked> others = new ArrayList<>();
        List<Explanations.Unrung> unrung = new ArrayList<>();
        reports.forEach((rank, report) -> {
            Survey.Part part = survey.part(rank);
            for (StuckLane stuck : report.stuck()) {
                Instruction.Kind kind = Instruction.Kind.values()[(int) stuck.kind()];
                boolean waiting = kind == Instruction.Kind.WAIT;
                String detail =
                        switch (kind) {
                            case WAIT -> "it is " + stuck.value();
                            case PUT, GET -> "its send queue is full";
                            case DRAIN -> "its WQEs have not completed";
                            default -> "";
                        };
                (waiting ? waits : others)
                        .add(new Explanations.Blocked(rank, part.lanes().get((int) stuck.lane()), stuck.op(), detail));
            }
            List<Integer> contexts = part.connections().contextsOfQueues();
            IntStream.range(0, contexts.size())
                    .filter(queue -> report.unrung().get(queue) > 0)
                    .forEach(queue -> unrung.add(new Explanations.Unrung(
                            rank, contexts.get(queue), report.unrung().get(queue))));
        });
        waits.addAll(others);
        if (waits.isEmpty()) {
            throw new HostException(
                    "the barrier between runs stood still for " + Time.format((double) timeout.toNanos() * Time.NS)
                            + ", so the ranks cannot reach each other; try `twin doctor` under the launcher, or a longer --timeout");
        }
        return explanations.hang(waits, unrung);
    }
}
