package io.fabrictwin.exec.run;

import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.nccl.CallProgram;
import io.fabrictwin.hardware.nic.Footprint;
import io.fabrictwin.hardware.nic.Procedure;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.sim.Simulator;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.function.IntUnaryOperator;
import java.util.function.ToLongFunction;
import java.util.stream.IntStream;

/** {@code run --dry-run}: each point's ranks, memory and expected duration. It needs no device or library. */
public record Forecast(RunTransport transport, int repeats, int warmUps, Duration timeout) {
    // Round figures, for what the simulator does not time. They only size a job's time limit.
    private static final double SECONDS_TO_CONNECT = 0.5;
    private static final double CHECKED_BYTES_PER_SECOND = 4e9;
    private static final double SOFTWARE_BYTES_PER_SECOND = 4e9;
    private static final double SOFTWARE_SECONDS_PER_WQE = 5e-6;

    private static final Column<Long> NODES = Column.count("nodes");
    private static final Column<Long> RANKS_PER_NODE = Column.count("ranks_per_node");
    private static final Column<Long> HOST_BYTES = Column.count("host_bytes_per_node");
    private static final Column<Long> GPU_BYTES = Column.count("bytes_per_gpu");
    private static final Column<Double> DURATION = Column.number("expected_duration_s");
    private static final Column<String> HANGS = Column.text("expected_to_hang");

    public record Estimate(
            int nodes,
            int ranksPerNode,
            int ranks,
            long hostBytesPerNode,
            long gpuBytes,
            double seconds,
            boolean hangs) {}

    public List<Estimate> estimates(List<Point> points) {
        return IntStream.range(0, points.size())
                .mapToObj(i -> WorkMeter.part(i, points.size(), () -> estimate(points.get(i))))
                .toList();
    }

    private Estimate estimate(Point point) {
        return transport
                .nic()
                .map(nic -> onNics(point, nic))
                .orElseGet(() -> transport.isOneProcess() ? onGpus(point) : onLibrary(point));
    }

    /** The first columns of {@link #rows}: the arm and the swept keys. */
    public static List<String> columns(List<Point> points) {
        return List.copyOf(points.get(0).coordinates().cells().keySet());
    }

    public static List<Row> rows(List<Point> points, List<Estimate> estimates) {
        return IntStream.range(0, points.size())
                .mapToObj(i -> points.get(i).coordinates().with(row(estimates.get(i))))
                .toList();
    }

    private static Row row(Estimate estimate) {
        return Row.EMPTY
                .with(Columns.RANKS, (long) estimate.ranks())
                .with(NODES, (long) estimate.nodes())
                .with(RANKS_PER_NODE, (long) estimate.ranksPerNode())
                .with(HOST_BYTES, estimate.hostBytesPerNode())
                .with(GPU_BYTES, estimate.gpuBytes())
                .with(DURATION, estimate.seconds())
                .with(HANGS, String.valueOf(estimate.hangs()));
    }

    public List<String> lines(List<Point> points, List<Estimate> estimates) {
        List<List<String>> table =
                new ArrayList<>(List.of(List.of("point", "ranks", "host memory a node", "memory a GPU", "duration")));
        for (int i = 0; i < points.size(); i++) {
            Estimate estimate = estimates.get(i);
            table.add(List.of(
                    points.get(i).label(),
                    String.valueOf(estimate.ranks()),
                    Size.format(estimate.hostBytesPerNode()),
                    Size.format(estimate.gpuBytes()),
                    (estimate.hangs() ? "hangs: " : "") + duration(estimate.seconds())));
        }
        List<String> lines = new ArrayList<>(ResultTable.align(table, column -> column > 0));
        lines.addAll(List.of(
                "",
                "Ranks: " + most(estimates, Estimate::ranks)
                        + (transport.isOneProcess()
                                ? ", in one process"
                                : ", as with srun --nodes " + most(estimates, Estimate::nodes) + " --ntasks-per-node "
                                        + most(estimates, Estimate::ranksPerNode)),
                "Memory: " + Size.format(most(estimates, Estimate::hostBytesPerNode)) + " of each node's, and "
                        + Size.format(most(estimates, Estimate::gpuBytes)) + " of each GPU's",
                "Expected duration: about "
                        + duration(estimates.stream()
                                .mapToDouble(Estimate::seconds)
                                .sum()) + ", with --repeats " + repeats + ". Nothing was run."));
        return lines;
    }

    private Estimate onNics(Point point, NicTransport nic) {
        Plan plan = point.plan();
        // The memory is the same wherever the lanes run, and kernels can run every op.
        Survey survey = new Procedure(nic, warmUps, timeout)
                .inKernels(BackEnd.CUDA)
                .survey(plan, !nic.isSoftware() || NicRun.asksForGpu(point));
        Outcome simulated = new Simulator().evaluate(plan);
        LongSummaryStatistics buffers = survey.parts().stream()
                .mapToLong(part -> part.layout().hostBytes() + part.layout().gpuBytes())
                .summaryStatistics();
        double run = nic.isSoftware()
                ? survey.movedBytes() / SOFTWARE_BYTES_PER_SECOND
                        + survey.transfers() * SOFTWARE_SECONDS_PER_WQE
                        + buffers.getSum() / CHECKED_BYTES_PER_SECOND
                : seconds(plan, simulated, survey.marks()::rounds) + buffers.getMax() / CHECKED_BYTES_PER_SECOND;
        return estimate(Footprint.of(survey), run * (warmUps + plan.repeats()), simulated);
    }

    /** Each measurement checks the calls once, and then times them. */
    private Estimate onLibrary(Point point) {
        Plan plan = point.plan();
        CallProgram program = new CallProgram(plan);
        Outcome simulated = new Simulator().evaluate(plan);
        int passes = 1 + program.iterations() * (warmUps + plan.repeats());
        return estimate(program.footprint(), passes * seconds(plan, simulated, job -> program.rounds()), simulated);
    }

    private Estimate estimate(Footprint footprint, double repeatSeconds, Outcome simulated) {
        List<List<Footprint.Rank>> nodes = footprint.byNode();
        return estimate(
                nodes.size(),
                nodes.stream().mapToInt(List::size).max().orElseThrow(),
                footprint.ranks().size(),
                nodes.stream().mapToLong(Footprint::hostBytes).max().orElseThrow(),
                footprint.ranks().stream()
                        .mapToLong(Footprint.Rank::gpuBytes)
                        .max()
                        .orElseThrow(),
                repeatSeconds,
                simulated);
    }

    private Estimate onGpus(Point point) {
        Plan plan = point.plan();
        Outcome simulated = new Simulator().evaluate(plan);
        long bytes =
                plan.buffers().stream().mapToLong(buffer -> buffer.bytes(0)).sum();
        int rounds = point.settings().get(WorkloadKeys.ROUNDS);
        return estimate(
                1, plan.ranks(), plan.ranks(), 0, bytes, 2 * seconds(plan, simulated, job -> rounds), simulated);
    }

    private Estimate estimate(
            int nodes,
            int ranksPerNode,
            int ranks,
            long hostBytes,
            long gpuBytes,
            double repeatSeconds,
            Outcome simulated) {
        boolean hangs = simulated.findings().stream().anyMatch(finding -> finding.status() == Status.HANG);
        double seconds =
                hangs ? SECONDS_TO_CONNECT + timeout.toMillis() / 1e3 : repeats * (SECONDS_TO_CONNECT + repeatSeconds);
        return new Estimate(nodes, ranksPerNode, ranks, hostBytes, gpuBytes, seconds, hangs);
    }

    /** Of the longest job. */
    private static double seconds(Plan plan, Outcome simulated, IntUnaryOperator rounds) {
        return IntStream.range(0, plan.jobs().size())
                .mapToDouble(
                        job -> simulated.rows().get(job).find(Columns.TIME_US).orElse(0.0)
                                / 1e6
                                * plan.jobs().get(job).operations()
                                * rounds.applyAsInt(job))
                .max()
                .orElse(0);
    }

    private static long most(List<Estimate> estimates, ToLongFunction<Estimate> figure) {
        return estimates.stream().mapToLong(figure).max().orElse(0);
    }

    private static String duration(double seconds) {
        return seconds < 120 ? Numbers.plain(seconds, 2) + " s" : Numbers.plain(seconds / 60, 2) + " min";
    }
}
