package io.fabrictwin.validation.measured;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Catalog;
import java.util.List;
import java.util.Locale;

/** What the table and the JSON lines of nccl-tests share. */
final class CollectiveRows {
    static final Column<String> OP = Column.text("workload.op");
    static final Column<String> DATATYPE = Column.text("datatype");
    static final Column<Double> IN_PLACE_TIME_US = Column.number("in_place_time_us");
    static final String KIND = "collective";

    private CollectiveRows() {}

    /** {@code all_reduce_perf} and {@code AllReduce} as a study writes them. An op that we do not model keeps its name. */
    static String op(String name) {
        String word = name.toLowerCase(Locale.ROOT).replaceAll("_perf.*|[_ -]", "");
        return switch (word) {
            case "allreduce" -> "all-reduce";
            case "allgather" -> "all-gather";
            case "reducescatter" -> "reduce-scatter";
            case "alltoall" -> "all-to-all";
            case "sendrecv" -> "send-recv";
            default -> word;
        };
    }

    /** The cell of a study key; none if the twin has no such key, or does not take that value. */
    static Row ifModelled(String name, String value) {
        Catalog catalog = Catalog.builtIn();
        List<Key<?>> keys = catalog.declarations(name);
        if (keys.isEmpty() || catalog.is(name, Key.Purpose.RETIRED)) {
            return Row.EMPTY;
        }
        try {
            keys.get(0).parse(new Node.Scalar(value, Origin.of(name)));
            return Row.EMPTY.with(Column.text(name), value);
        } catch (BadInputException e) {
            return Row.EMPTY;
        }
    }

    /** How the run was launched: one thread that drives several GPUs takes longer over each call. */
    static Row launch(int gpusPerThread) {
        return gpusPerThread > 1 ? ifModelled("workload.gpus_per_thread", String.valueOf(gpusPerThread)) : Row.EMPTY;
    }

    static Row layout(int ranks, int nodes) {
        Row row = Row.EMPTY.with(Columns.RANKS, (long) ranks);
        return nodes > 0 && ranks % nodes == 0
                ? row.with(Measurement.of(Cluster.NODES), String.valueOf(nodes))
                        .with(Measurement.of(Cluster.GPUS_PER_NODE), String.valueOf(ranks / nodes))
                : row;
    }

    static void warnOfWrongResults(List<Measurement> rows, Sink sink) {
        List<Measurement> wrong =
                rows.stream().filter(row -> row.status() == Status.RACE).toList();
        if (!wrong.isEmpty()) {
            sink.warn(
                    wrong.get(0).origin(),
                    "the benchmark found wrong results in " + wrong.size() + " of " + rows.size()
                            + " rows, which get the status race and stay out of fits");
        }
    }
}
