package io.fabrictwin.benchmark;

import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/** The cases of docs/performance.md. Each gives rows of what a process cost, and of how that compares. */
public final class Benchmarks {
    public enum Case {
        RING,
        ALL_TO_ALL,
        HASHED,
        INCAST,
        LARGE,
        FABRIC,
        SCALING,
        WEIGHT_SYNC,
        CHECKER,
        START
    }

    public static final List<String> HEADER = List.of("process", "wall s", "CPU s", "peak MiB", "comparison");

    /** The share by which two simulated times may differ and still agree. */
    private static final double AGREEMENT = 1e-2;

    private static final String UNFOLDED = "--no-folding";
    private static final String NO_REPORT = "--no-report";
    private static final String MI355X = "cluster: {profile: mi355x-pollara, nodes: %d}\n";
    private static final String RING = "env: {NCCL_ALGO: Ring}\n";

    private final Stopwatch stopwatch;
    private final TwinCommands twin;
    private final SimGrid simGrid;
    private final Path folder;
    private final int shrink;
    private final List<List<String>> rows = new ArrayList<>();
    private boolean agreed = true;

    /**
     * @param folder an empty one, for studies, results and SimGrid's program
     * @param shrink divides the ranks of the cases that have no example behind them
     */
    public Benchmarks(Path folder, int repeats, int shrink) {
        this.folder = folder;
        this.shrink = shrink;
        stopwatch = new Stopwatch(folder, repeats);
        twin = new TwinCommands(folder);
        simGrid = new SimGrid(folder, stopwatch);
    }

    public List<List<String>> rows() {
        return List.copyOf(rows);
    }

    /** Whether the twin and SimGrid gave the same simulated time in every case so far. */
    public boolean agreed() {
        return agreed;
    }

    public void run(Case which) throws IOException, InterruptedException {
        switch (which) {
            case RING -> besideSimGrid(TrafficCase.ring(shrunk(1024)));
            case ALL_TO_ALL -> besideSimGrid(TrafficCase.allToAll(shrunk(512)));
            case HASHED -> besideSimGrid(TrafficCase.hashed(Math.max(32, shrunk(384))));
            case FABRIC -> fabric();
            case INCAST -> besideSimGrid(TrafficCase.incast(shrunk(8192)));
            case LARGE -> large();
            case SCALING -> scaling();
            case WEIGHT_SYNC -> weightSync();
            case CHECKER -> checker();
            case START -> start();
        }
    }

    private int shrunk(int count) {
        return Math.max(2, count / shrink);
    }

    private void besideSimGrid(TrafficCase traffic) throws IOException, InterruptedException {
        List<String> peer = simGrid.command(traffic);
        List<String> own = traffic.isHashed()
                ? twin.command("simulate", traffic.study(), NO_REPORT)
                : twin.command("simulate", traffic.study(), UNFOLDED, NO_REPORT);
        List<ProcessCost> costs = stopwatch.compare(List.of(peer, own));
        double theirs = Double.parseDouble(stopwatch.output(peer));
        double ours = twin.micros(own);
        boolean agrees = Math.abs(ours / theirs - 1) <= AGREEMENT;
        agreed &= agrees;
        add(traffic + ", SimGrid", costs.get(0), "simulates " + Numbers.fixed(theirs, 1) + " us");
        add(
                traffic + (traffic.isHashed() ? ", twin" : ", unfolded"),
                costs.get(1),
                ratio(costs.get(0), costs.get(1)) + " as fast; " + (agrees ? "agrees" : "DISAGREES") + " at "
                        + Numbers.fixed(ours, 1) + " us");
    }

    private void large() throws IOException, InterruptedException {
        Map<String, List<String>> commands = new LinkedHashMap<>();
        for (int nodes : List.of(shrunk(2048), shrunk(12_500), shrunk(125_000))) {
            commands.put(
                    "8 GiB ring, " + Numbers.grouped(8L * nodes) + " MI355X",
                    twin.command(
                            "simulate", MI355X.formatted(nodes) + RING + "workload: {kind: collective, bytes: 8GiB}"));
        }
        inUnits(commands);
    }

    /** The questions that break symmetry, on 1,024 GPUs. */
    private void fabric() throws IOException, InterruptedException {
        String cluster = MI355X.formatted(shrunk(128));
        Map<String, List<String>> commands = new LinkedHashMap<>();
        for (String work : List.of("workload.op=all-reduce", "env.NCCL_ALGO=Ring", "workload.op=all-to-all")) {
            for (String topology : List.of("rail", "fat-tree")) {
                for (String routing : List.of("spray", "hash")) {
                    String study = cluster + "workload: {kind: collective, bytes: 1GiB}\n"
                            + "cluster.network: {oversubscription: 4, hop_latency: 1us, topology: " + topology
                            + ", routing: "
                            + routing + ", nodes_per_leaf: " + shrunk(topology.equals("rail") ? 32 : 4) + "}";
                    commands.put(
                            work.substring(work.indexOf('=') + 1) + ", " + topology + ", " + routing,
                            twin.command("simulate", study, "--set", work));
                }
            }
        }
        commands.put(
                "Ring, 5% jitter",
                twin.command("simulate", cluster + RING + "workload: {kind: collective, bytes: 1GiB, jitter: 5%}"));
        commands.put(
                "all-to-all, 5% jitter, a quarter of the GPUs",
                twin.command(
                        "simulate",
                        MI355X.formatted(shrunk(32))
                                + "workload: {kind: collective, op: all-to-all, bytes: 1GiB, jitter: 5%}"));
        List<Long> sizes = LongStream.range(0, 31).mapToObj(i -> 8L << i).toList();
        commands.put(
                "all-reduce, 31 sizes",
                twin.command(
                        "simulate", cluster + "workload: {kind: collective}\nsweep: {workload.bytes: " + sizes + "}"));
        inUnits(commands);
    }

    /** The unit is SimGrid's time for its ring, in the same run. */
    private void inUnits(Map<String, List<String>> commands) throws IOException, InterruptedException {
        TrafficCase ring = TrafficCase.ring(shrunk(1024));
        List<ProcessCost> costs =
                stopwatch.compare(Stream.concat(Stream.of(simGrid.command(ring)), commands.values().stream())
                        .toList());
        add(ring + ", SimGrid", costs.get(0), "1 unit");
        int row = 1;
        for (String name : commands.keySet()) {
            ProcessCost cost = costs.get(row++);
            add(name, cost, Numbers.fixed(cost.seconds() / costs.get(0).seconds(), 2) + " units");
        }
    }

    /** Ten times the transfers, from more ranks and from more steps, and then under hashing. */
    private void scaling() throws IOException, InterruptedException {
        TrafficCase small = TrafficCase.ring(shrunk(1024));
        TrafficCase hashed = TrafficCase.hashed(shrunk(304));
        TrafficCase hashedWide = TrafficCase.hashed(shrunk(960));
        TrafficCase wide = TrafficCase.ring(shrunk(3238));
        List<ProcessCost> costs = stopwatch.compare(List.of(
                twin.command("simulate", small.study(), UNFOLDED),
                twin.command("simulate", wide.study(), UNFOLDED),
                twin.command("simulate", small.study(), UNFOLDED, "--set", "workload.rounds=10"),
                twin.command("simulate", hashed.study()),
                twin.command("simulate", hashedWide.study())));
        add(small + ", unfolded", costs.get(0), "");
        add(wide + ", unfolded", costs.get(1), ratio(costs.get(1), costs.get(0)) + " the time");
        add(small + ", 10 rounds, unfolded", costs.get(2), ratio(costs.get(2), costs.get(0)) + " the time");
        add(hashed.toString(), costs.get(3), "");
        add(hashedWide.toString(), costs.get(4), ratio(costs.get(4), costs.get(3)) + " the time");
    }

    private void weightSync() throws IOException, InterruptedException {
        List<String> arms = List.of("broadcast", "pull", "shard-pull");
        List<ProcessCost> costs = stopwatch.compare(arms.stream()
                .map(arm -> twin.onExample("simulate", "weight-sync-235b.yaml", "--arm", arm))
                .toList());
        for (int i = 0; i < arms.size(); i++) {
            add("Qwen3-235B, 384 GPUs, " + arms.get(i), costs.get(i), "");
        }
    }

    private void checker() throws IOException, InterruptedException {
        List<Integer> ranks = List.of(8, 16, 32, 64);
        List<ProcessCost> costs = stopwatch.compare(ranks.stream()
                .map(count -> twin.onExample(
                        "check",
                        "custom-collectives.yaml",
                        "--arm",
                        "hold-inputs",
                        "--set",
                        "workload.op=all-reduce",
                        "--set",
                        "cluster.gpus_per_node=" + count))
                .toList());
        for (int i = 0; i < ranks.size(); i++) {
            add(
                    "proof of hold-inputs, " + ranks.get(i) + " ranks",
                    costs.get(i),
                    i == 0 ? "" : ratio(costs.get(i), costs.get(0)) + " the time");
        }
    }

    private void start() throws IOException, InterruptedException {
        List<ProcessCost> costs = stopwatch.compare(List.of(
                TwinCommands.java(
                        OneChart.class.getName(), folder.resolve("chart.png").toString()),
                twin.onExample("simulate", "gin-udma.yaml")));
        add("a JVM and one JFreeChart chart", costs.get(0), "");
        add("gin-udma.yaml with its report", costs.get(1), ratio(costs.get(1), costs.get(0)) + " the time");
    }

    private static String ratio(ProcessCost first, ProcessCost second) {
        return Numbers.fixed(first.seconds() / second.seconds(), 1) + " times";
    }

    private void add(String process, ProcessCost cost, String comparison) {
        rows.add(List.of(
                process,
                Numbers.fixed(cost.seconds(), 2),
                Numbers.fixed(cost.cpuSeconds(), 2),
                Long.toString(cost.peakBytes() / Size.MIB),
                comparison));
    }
}
