package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import java.util.ArrayList;
import java.util.List;

/**
 * One entry of {@code lanes}: a lane on each of its ranks, for each value of its indices.
 *
 * @param name empty unless the user gave one
 * @param ranks empty for all
 */
record LaneEntry(
        Origin origin, String name, List<Axis> axes, List<Expression> ranks, List<Statement> ops, Cluster cluster) {
    private static final String EVERY_RANK = "all";

    record Axis(Scope.Index index, Expression count) {}

    static LaneEntry read(Node lane, Scope scope, LaneReader reader) {
        Fields fields = new Fields("a lane", lane, "rank", "ops", "name", "for");
        List<Axis> axes = new ArrayList<>();
        for (Node.Entry entry : fields.find("for").map(LaneReader::indices).orElse(List.of())) {
            Expression count = LaneReader.count(entry.value(), entry.key(), scope);
            axes.add(new Axis(scope.enter(entry), count));
        }
        Node where = fields.required("rank");
        List<Node> listed = where instanceof Node.Sequence list ? list.values() : List.of(where);
        if (listed.isEmpty()) {
            throw where.origin().error("rank: the list is empty; give a number, a list of numbers, or all");
        }
        List<Expression> ranks =
                listed.stream().anyMatch(each -> each.scalar("rank").equalsIgnoreCase(EVERY_RANK))
                        ? List.of()
                        : listed.stream()
                                .map(each -> scope.rankless(each, "rank", Types.longInteger()))
                                .toList();
        List<Statement> ops = reader.block(fields.required("ops"), "ops");
        axes.forEach(axis -> scope.leave());
        return new LaneEntry(
                lane.origin(), fields.find("name", Types.TEXT).orElse(""), axes, ranks, ops, scope.cluster);
    }

    /** Adds the rank's lanes of this entry to its earlier ones. */
    void addTo(List<Lane> lanes, int rank, int job, Expander expander) {
        add(lanes, job, expander, Bindings.of(rank), 0);
    }

    private void add(List<Lane> lanes, int job, Expander expander, Bindings bindings, int depth) {
        if (depth < axes.size()) {
            Axis axis = axes.get(depth);
            long count = Expander.placed(
                    origin, bindings, () -> expander.spend(axis.count().at(bindings)));
            for (long value = 0; value < count; value++) {
                add(lanes, job, expander, bindings.with(axis.index(), value), depth + 1);
            }
        } else if (ranks.isEmpty() || Expander.placed(origin, bindings, () -> includes(bindings))) {
            String indices = axes.isEmpty() ? "" : " (" + bindings.indices().substring(2) + ")";
            String title = name.isEmpty() ? "lane " + lanes.size() : name + indices;
            lanes.add(Lane.of(title, job, expander.lane(ops, bindings)));
        }
    }

    private boolean includes(Bindings bindings) {
        boolean found = false;
        for (Expression rank : ranks) {
            found |= Peer.rank(rank.at(bindings), "rank", cluster) == bindings.rank();
        }
        return found;
    }
}
