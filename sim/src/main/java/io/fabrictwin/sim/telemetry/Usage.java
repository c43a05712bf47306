package io.fabrictwin.sim.telemetry;

import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.fold.NodeFold;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntUnaryOperator;
import java.util.function.LongToIntFunction;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Adds up a finished simulation's tallies by resource, by context and by pair of ranks, and makes telemetry.csv's rows. */
public final class Usage {
    /** Nodes are listed until they hold this many ranks, and then only the busiest. */
    public static final int LISTED_RANKS = 64;

    /** A prime above any rank or context. One next to a power of two would give many keys the same hash code. */
    private static final int KEY_BASE = 12_582_917;

    private static final int MOST_PAIRS = 1 << 15;

    private final Plan plan;
    private final Fabric fabric;
    private final NodeFold fold;
    private final @Nullable Tally[] byResource;
    private final Map<Long, Tally> byContext = new HashMap<>();
    private final Map<Long, Long> byPair = new HashMap<>();
    private final List<Row> victims = new ArrayList<>();
    private final List<String> remarks = new ArrayList<>();

    public Usage(Plan plan, Fabric fabric, NodeFold fold) {
        this.plan = plan;
        this.fabric = fabric;
        this.fold = fold;
        byResource = new Tally[fold.resources(fabric)];
        if (fold.rails().count() > fold.rails().gpusAlike()) {
            remarks.add(
                    "The first rail's trees stood for all, so telemetry lists only their channels and queue pairs.");
        }
    }

    /** The totals of a resource, to add to. */
    public Tally resource(int id) {
        int slot = fold.slot(fabric, id);
        Tally tally = byResource[slot];
        if (tally == null) {
            tally = new Tally();
            byResource[slot] = tally;
        }
        return tally;
    }

    /** Of a simulation that was not folded. */
    public IntStream resourcesUsed() {
        return IntStream.range(0, byResource.length).filter(id -> byResource[id] != null && resource(id).wire > 0);
    }

    /** What an unfolded simulation carried, with each node's share moved to another node. */
    public Usage onOtherNodes(IntUnaryOperator nodes) {
        int gpus = plan.cluster().gpusPerNode();
        int perNode = fabric.perNode();
        LongToIntFunction rank = old -> nodes.applyAsInt((int) old / gpus) * gpus + (int) old % gpus;
        Usage moved = new Usage(plan, fabric, fold);
        resourcesUsed().forEach(id -> moved.resource(nodes.applyAsInt(id / perNode) * perNode + id % perNode)
                .add(resource(id), 1));
        byContext.forEach((key, tally) -> moved.context(rank.applyAsInt(key / KEY_BASE), (int) (key % KEY_BASE))
                .add(tally, 1));
        byPair.forEach(
                (key, bytes) -> moved.traffic(rank.applyAsInt(key / KEY_BASE), rank.applyAsInt(key % KEY_BASE), bytes));
        return moved;
    }

    /** Adds so many times what another simulation of this cluster carried. Neither may be folded. */
    public void add(Usage other, double factor) {
        assert fold.copies() == 1 && other.fold.copies() == 1 : "resources have their own ids";
        other.resourcesUsed().forEach(id -> resource(id).add(other.resource(id), factor));
        other.byContext.forEach((key, tally) ->
                byContext.computeIfAbsent(key, any -> new Tally()).add(tally, factor));
        other.byPair.forEach((key, bytes) -> byPair.merge(key, Math.round(factor * bytes), Long::sum));
    }

    /** The totals of a rank's posts on a context, to add to. */
    public Tally context(int rank, int context) {
        return byContext.computeIfAbsent(key(rank, context), key -> new Tally());
    }

    public void traffic(int from, int to, long bytes) {
        if (bytes > 0 && from != to && hasFewPairs()) {
            int shift = from - fold.image(from);
            for (int rail = 0; rail < fold.rails().count(); rail++) {
                byPair.merge(
                        key(turned(from - shift, rail), turned(Math.floorMod(to - shift, plan.ranks()), rail)),
                        bytes,
                        Long::sum);
            }
        }
    }

    /** The rank so many places further round its node. */
    private int turned(int rank, int places) {
        int gpus = plan.cluster().gpusPerNode();
        return rank - rank % gpus + (rank + places) % gpus;
    }

    private boolean hasFewPairs() {
        return (long) byPair.size() * fold.copies() <= MOST_PAIRS;
    }

    private static long key(int high, int low) {
        return (long) high * KEY_BASE + low;
    }

    public List<Telemetry.Traffic> traffic(long rounds) {
        if (!hasFewPairs()) {
            return List.of();
        }
        Map<Long, Long> pairs = byPair;
        NodeFold nodes = fold;
        return new LazyList<>(() -> pairs.entrySet().stream()
                .flatMap(pair -> IntStream.range(0, nodes.copies())
                        .map(copy -> copy * nodes.ranks())
                        .mapToObj(shift -> new Telemetry.Traffic(
                                (int) (pair.getKey() / KEY_BASE) + shift,
                                ((int) (pair.getKey() % KEY_BASE) + shift) % (nodes.ranks() * nodes.copies()),
                                perRound(pair.getValue(), rounds))))
                .sorted(Comparator.comparingInt(Telemetry.Traffic::from).thenComparingInt(Telemetry.Traffic::to))
                .toList());
    }

    public static long perRound(long total, long rounds) {
        return (total + rounds / 2) / rounds;
    }

    /** A pair of ranks whose message may take anything between two times, in picoseconds. */
    public void victim(int from, int to, long fair, long worst) {
        victims.add(Row.EMPTY
                .with(Telemetry.KIND, "pfc-victim")
                .with(Telemetry.RESOURCE, "rank" + from + "/rank" + to)
                .with(Telemetry.FAIR_US, Time.toMicros((double) fair))
                .with(Telemetry.WORST_US, Time.toMicros((double) worst)));
    }

    public void remark(String sentence) {
        remarks.add(sentence);
    }

    public List<String> notes() {
        List<String> notes = new ArrayList<>(remarks);
        if (listedNodes() < plan.cluster().nodes()) {
            notes.add("Telemetry lists the first " + listedNodes() + " nodes, the busiest node and the uplinks.");
        }
        return notes;
    }

    private int listedNodes() {
        return Math.min(
                plan.cluster().nodes(),
                Math.max(2, LISTED_RANKS / plan.cluster().gpusPerNode()));
    }

    /** @param time the whole run's, in picoseconds */
    public List<Row> counters(long rounds, long time) {
        return new LazyList<>(() -> {
            List<Row> rows = new ArrayList<>();
            int perNode = fabric.perNode();
            int gpus = plan.cluster().gpusPerNode();
            int[] nodes = IntStream.concat(IntStream.range(0, listedNodes()), IntStream.of(busiestNode(time)))
                    .distinct()
                    .toArray();
            IntStream.concat(
                            Arrays.stream(nodes).flatMap(node -> IntStream.range(node * perNode, (node + 1) * perNode)),
                            IntStream.range(plan.cluster().nodes() * perNode, fabric.size()))
                    .forEach(id -> resourceRow(id, rounds, time).ifPresent(rows::add));
            Arrays.stream(nodes)
                    .flatMap(node -> IntStream.range(node * gpus, (node + 1) * gpus))
                    .forEach(rank -> addViews(rank, rounds, time, rows));
            rows.addAll(victims);
            return rows;
        });
    }

    private int busiestNode(long time) {
        int busiest = 0;
        double most = 0;
        for (int id = 0; id < fold.ranks() / plan.cluster().gpusPerNode() * fabric.perNode(); id++) {
            Tally tally = byResource[id];
            if (tally != null && utilisation(id, tally, time) > most) {
                most = utilisation(id, tally, time);
                busiest = id / fabric.perNode();
            }
        }
        return busiest;
    }

    private double utilisation(int id, Tally tally, long time) {
        return share(tally.wire, fabric.rate(id), time);
    }

    private static double share(long bytes, double rate, long time) {
        return time == 0 ? 0 : Math.min(1, bytes / rate * Time.SECOND / time);
    }

    /** An idle pipeline beside a busy one is the point of the uDMA study, so it has a row. */
    private Optional<Row> resourceRow(int id, long rounds, long time) {
        Tally tally = byResource[fold.slot(fabric, id)];
        if (tally == null && (fabric.kind(id) != ResourceKind.PIPELINE || byContext.isEmpty())) {
            return Optional.empty();
        }
        Tally totals = tally == null ? new Tally() : tally;
        if (fold.sharers(fabric, id) > 1) {
            totals = new Tally();
            totals.add(resource(id), fold.sharers(fabric, id));
        }
        return Optional.of(
                row(Types.word(fabric.kind(id)), fabric.name(id), totals, rounds, utilisation(id, totals, time)));
    }

    /** RCCL buckets by channel id, which mixes contexts with channels; the second view keeps them apart. */
    private void addViews(int rank, long rounds, long time, List<Row> rows) {
        double portRate = plan.cluster().nic().portRate();
        SortedMap<Integer, Tally> channels = new TreeMap<>();
        List<Row> contexts = new ArrayList<>();
        long highestNet = -1;
        for (Context context : plan.contexts()) {
            highestNet = context.role() == Context.Role.NET ? Math.max(highestNet, context.channelId()) : highestNet;
        }
        for (int i = 0; i < plan.contexts().size(); i++) {
            Context context = plan.contexts().get(i);
            Tally tally = byContext.get(key(fold.standIn(rank), i));
            if (tally != null) {
                channels.computeIfAbsent(context.channelId(), id -> new Tally()).add(tally, 1);
                contexts.add(row(
                                "context",
                                "rank" + rank + "/" + context.name(),
                                tally,
                                rounds,
                                share(tally.wire, portRate, time))
                        .with(Telemetry.CHANNEL_ID, (long) context.channelId())
                        .with(Telemetry.NUM_CHANNELS, highestNet + 1));
            }
        }
        long numChannels =
                1L + plan.contexts().stream().mapToInt(Context::channelId).max().orElse(-1);
        channels.forEach((id, tally) -> rows.add(
                row("channel", "rank" + rank + "/channel" + id, tally, rounds, share(tally.wire, portRate, time))
                        .with(Telemetry.CHANNEL_ID, (long) id)
                        .with(Telemetry.NUM_CHANNELS, numChannels)));
        rows.addAll(contexts);
    }

    /** Filled in one go: a study has thousands of these, and each {@link Row#with} makes a copy. */
    private static Row row(String kind, String name, Tally tally, long rounds, double utilisation) {
        Map<String, String> cells = new LinkedHashMap<>();
        fill(cells, Telemetry.KIND, kind);
        fill(cells, Telemetry.RESOURCE, name);
        fill(cells, Telemetry.PAYLOAD_BYTES, perRound(tally.payload, rounds));
        fill(cells, Telemetry.WQES, perRound(tally.wqes, rounds));
        fill(cells, Columns.DOORBELLS, perRound(tally.doorbells, rounds));
        fill(cells, Telemetry.UTILISATION, utilisation);
        if (tally.queueDelay > 0) {
            fill(cells, Telemetry.QUEUE_US, Time.toMicros((double) tally.queueDelay));
        }
        if (tally.paused > 0) {
            fill(cells, Telemetry.PAUSED_US, Time.toMicros((double) perRound(tally.paused, rounds)));
        }
        if (tally.retransmitted > 0) {
            fill(cells, Telemetry.RETRANSMITTED_BYTES, perRound(tally.retransmitted, rounds));
        }
        return Row.ofCells(cells);
    }

    private static <T> void fill(Map<String, String> cells, Column<T> column, T value) {
        cells.put(column.name(), column.writer().apply(value));
    }
}
