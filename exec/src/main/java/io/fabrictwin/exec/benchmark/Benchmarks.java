package io.fabrictwin.exec.benchmark;

import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** The cases of docs/performance.md. Each gives rows of what a process cost, and of how that compares. */
public final class Benchmarks {
    public enum Case {
        RING,
        ALL_TO_ALL,
        INCAST,
        LARGE,
        SCALING,
        WEIGHT_SYNC,
        CHECKER,
        START
    }

    public static final List<String> HEADER = List.of("process", "wall s", "CPU s", "peak MiB", "comparison");

    /** The share by which two simulated times may differ and still agree. */
    private static final double AGREEMENT = 1e-3;

    private static final String UNFOLDED = "--no-folding";

    private final Stopwatch stopwatch;
    private final Contender twin;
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
        twin = new Contender(folder);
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
            case RING -> besideSimGrid(Traffic.ring(shrunk(1024)));
            case ALL_TO_ALL -> besideSimGrid(Traffic.allToAll(shrunk(512)));
            case INCAST -> besideSimGrid(Traffic.incast(shrunk(8192)));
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

    private void besideSimGrid(Traffic traffic) throws IOException, InterruptedException {
        List<String> peer = simGrid.command(traffic);
        List<String> own = twin.command("simulate", traffic.study(), UNFOLDED);
        List<Cost> costs = stopwatch.compare(List.of(peer, own));
        double theirs = Double.parseDouble(stopwatch.output(peer));
        double ours = twin.micros(own);
        boolean agrees = Math.abs(ours / theirs - 1) <= AGREEMENT;
        agreed &= agrees;
        add(traffic + ", SimGrid", costs.get(0), "simulates " + Numbers.fixed(theirs, 1) + " us");
        add(
                traffic + ", unfolded",
                costs.get(1),
                ratio(costs.get(0), costs.get(1)) + " as fast; " + (agrees ? "agrees" : "DISAGREES") + " at "
                        + Numbers.fixed(ours, 1) + " us");
    }

    private void large() throws IOException, InterruptedException {
        Traffic ring = Traffic.ring(shrunk(1024));
        int nodes = shrunk(2048);
        String study = "cluster: {profile: mi355x-pollara, nodes: " + nodes
                + "}\nenv: {NCCL_ALGO: Ring}\nworkload: {kind: collective, op: all-reduce, bytes: 8GiB}\n";
        List<Cost> costs = stopwatch.compare(List.of(simGrid.command(ring), twin.command("simulate", study)));
        add(ring + ", SimGrid", costs.get(0), "");
        add(
                "8 GiB ring, " + Numbers.grouped(8L * nodes) + " MI355X, folded",
                costs.get(1),
                ratio(costs.get(0), costs.get(1)) + " as fast");
    }

    /** Ten times the transfers, first from more ranks and then from more steps. */
    private void scaling() throws IOException, InterruptedException {
        Traffic small = Traffic.ring(shrunk(1024));
        Traffic wide = Traffic.ring(shrunk(3238));
        List<Cost> costs = stopwatch.compare(List.of(
                twin.command("simulate", small.study(), UNFOLDED),
                twin.command("simulate", wide.study(), UNFOLDED),
                twin.command("simulate", small.study(), UNFOLDED, "--set", "workload.rounds=10")));
        add(small + ", unfolded", costs.get(0), "");
        add(wide + ", unfolded", costs.get(1), ratio(costs.get(1), costs.get(0)) + " the time");
        add(small + ", 10 rounds, unfolded", costs.get(2), ratio(costs.get(2), costs.get(0)) + " the time");
    }

    private void weightSync() throws IOException, InterruptedException {
        List<String> arms = List.of("broadcast", "pull", "shard-pull");
        List<Cost> costs = stopwatch.compare(arms.stream()
                .map(arm -> twin.onExample("simulate", "weight-sync-235b.yaml", "--arm", arm))
                .toList());
        for (int i = 0; i < arms.size(); i++) {
            add("Qwen3-235B, 384 GPUs, " + arms.get(i), costs.get(i), "");
        }
    }

    private void checker() throws IOException, InterruptedException {
        List<Integer> ranks = List.of(8, 16, 32, 64);
        List<Cost> costs = stopwatch.compare(ranks.stream()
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
        List<Cost> costs = stopwatch.compare(List.of(
                Contender.java(
                        OneChart.class.getName(), folder.resolve("chart.png").toString()),
                twin.onExample("simulate", "gin-udma.yaml")));
        add("a JVM and one JFreeChart chart", costs.get(0), "");
        add("gin-udma.yaml with its report", costs.get(1), ratio(costs.get(1), costs.get(0)) + " the time");
    }

    private static String ratio(Cost first, Cost second) {
        return Numbers.fixed(first.seconds() / second.seconds(), 1) + " times";
    }

    private void add(String process, Cost cost, String comparison) {
        rows.add(List.of(
                process,
                Numbers.fixed(cost.seconds(), 2),
                Numbers.fixed(cost.cpuSeconds(), 2),
                Long.toString(cost.peakBytes() / Size.MIB),
                comparison));
    }
}
