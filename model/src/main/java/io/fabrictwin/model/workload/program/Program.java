package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.ArrayList;
import java.util.List;

/** A user's own protocol: named buffers, and lanes of ops. */
public final class Program implements Workload {
    public static final Key<Node> PARAMS = Key.of(
            "workload.params",
            Types.tree(ValueType.Shape.MAPPING, "mapping of names to whole numbers"),
            "Numbers for the program's expressions.");
    public static final Key<Node> BUFFERS = Key.of(
            "workload.buffers",
            Types.tree(ValueType.Shape.MAPPING, "mapping of names to sizes"),
            "The buffers that every rank has.");
    public static final Key<Node> SIGNALS = Key.of(
            "workload.signals",
            Types.tree(ValueType.Shape.MAPPING, "mapping of names to `shape` and `bits`"),
            "Signals and counters that need a shape or a width.");
    public static final Key<Node> LANES = Key.of(
            "workload.lanes",
            Types.tree(ValueType.Shape.LIST, "list of lanes, each with `rank` and `ops`"),
            "What the ranks do.");

    @Override
    public String kind() {
        return "program";
    }

    @Override
    public List<Key<?>> keys() {
        return List.of(PARAMS, BUFFERS, SIGNALS, LANES);
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Scope scope = new Scope(plan.cluster());
        settings.find(PARAMS).ifPresent(scope::declareParams);
        Names names = new Names(plan, scope);
        settings.find(BUFFERS).ifPresent(names::declareBuffers);
        settings.find(SIGNALS).ifPresent(names::declareSignals);
        GinContexts contexts = new GinContexts();
        OpParser ops = new OpParser(scope, names, contexts);
        List<LaneEntry> entries = settings.get(LANES).items(LANES.name()).stream()
                .map(lane -> LaneEntry.read(lane, scope, new LaneReader(scope, ops)))
                .toList();
        if (entries.isEmpty()) {
            throw settings.error(LANES, "there is no lane; add one, such as {rank: all, ops: [{compute: 1us}]}");
        }
        scope.reviewParams(plan::note);
        names.noteOddWaits();

        TagCells tags = ops.polls() ? new TagCells() : null;
        expandAll(entries, plan.ranks(), new Expander(tags, true));
        if (tags != null) {
            names.buffers().forEach(array -> tags.declare(plan, array));
            expandAll(entries, plan.ranks(), new Expander(tags, false));
        }
        Job facts = Job.of(plan.ranks(), 0);
        int job = plan.job(contexts.connect(plan)
                .map(transport ->
                        facts.with(Columns.BACKEND, transport.backend().toString()))
                .orElse(facts));
        plan.repeat(settings.get(WorkloadKeys.ROUNDS));
        plan.lanes(rank -> lanes(entries, rank, job, new Expander(tags, false)));
    }

    private static void expandAll(List<LaneEntry> entries, int ranks, Expander expander) {
        for (int rank = 0; rank < ranks; rank++) {
            lanes(entries, rank, 0, expander);
        }
    }

    private static List<Lane> lanes(List<LaneEntry> entries, int rank, int job, Expander expander) {
        List<Lane> lanes = new ArrayList<>();
        entries.forEach(entry -> entry.addTo(lanes, rank, job, expander));
        return lanes;
    }
}
