package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** A user's own protocol: named buffers, and lanes of ops. */
public final class Program implements Workload {
    public static final Key<Node> BUFFERS = Key.of(
            "workload.buffers",
            Types.tree(ValueType.Shape.MAPPING, "mapping of names to sizes"),
            "The buffers that every rank has, such as `{src: 4KiB, dst: 4KiB}`.");
    public static final Key<Node> LANES = Key.of(
            "workload.lanes",
            Types.tree(ValueType.Shape.LIST, "list of lanes, each with `rank` and `ops`"),
            "A lane's ops run in order, and a rank's lanes run side by side.");

    private static final String EVERY_RANK = "all";

    /** One entry of {@code lanes}. {@code name} is empty unless the user gave one. */
    private record Entry(String name, BitSet ranks, Code code) {}

    @Override
    public String kind() {
        return "program";
    }

    @Override
    public List<Key<?>> keys() {
        return List.of(BUFFERS, LANES);
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Names names = new Names(plan);
        settings.find(BUFFERS).ifPresent(names::declareBuffers);
        List<Entry> entries = settings.get(LANES).items(LANES.name()).stream()
                .map(lane -> entry(lane, plan.cluster(), names))
                .toList();
        if (entries.isEmpty()) {
            throw settings.error(LANES, "there is no lane; add one, such as {rank: all, ops: [{compute: 1us}]}");
        }
        names.noteIdleFlags();
        Job facts = Job.of(plan.cluster().ranks(), 0);
        int job = plan.job(names.transport()
                .map(transport ->
                        facts.with(Columns.BACKEND, transport.backend().toString()))
                .orElse(facts));
        plan.repeat(settings.get(WorkloadKeys.ROUNDS));
        plan.lanes(rank -> lanes(entries, rank, job));
    }

    private static Entry entry(Node lane, Cluster cluster, Names names) {
        Fields fields = new Fields("a lane", lane, "rank", "ops", "name");
        BitSet ranks = ranks(fields.required("rank"), cluster.ranks());
        Code code = new LaneReader(cluster, ranks, names).block(fields.required("ops"));
        return new Entry(fields.find("name", Types.TEXT).orElse(""), ranks, code);
    }

    private static BitSet ranks(Node node, int count) {
        BitSet ranks = new BitSet();
        for (Node each : node instanceof Node.Sequence list ? list.values() : List.of(node)) {
            if (each.scalar("rank").equalsIgnoreCase(EVERY_RANK)) {
                ranks.set(0, count);
            } else {
                ranks.set(Peer.rank(each, "rank", count, EVERY_RANK));
            }
        }
        if (ranks.isEmpty()) {
            throw node.origin().error("rank: the list is empty; give a number, a list of numbers, or all");
        }
        return ranks;
    }

    private static List<Lane> lanes(List<Entry> entries, int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        for (Entry entry : entries) {
            if (entry.ranks().get(rank)) {
                String name = entry.name().isEmpty() ? "lane " + lanes.size() : entry.name();
                lanes.add(Lane.of(name, job, entry.code().at(rank)));
            }
        }
        return lanes;
    }
}
