package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.result.Row;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The rows of transfers.csv. Slices are written as Python indexes them, so that a trainer can run {@code
 * destination[destination_slice] = source[source_slice]} on its local tensors.
 *
 * @param ranges whether a row may stand for several layers and experts, named as a shell would: {@code {0..23}}
 */
public record TransferTable(Resharding plan, boolean ranges) {
    public Stream<Row> rows() {
        return plan.initiators()
                .ranks()
                .boxed()
                .flatMap(rank -> Stream.concat(
                        rows(plan.direct(rank), 0),
                        plan.visits(rank).stream().flatMap(visit -> rows(visit.transfers(), visit.step()))));
    }

    private Stream<Row> rows(List<ShardTransfer> transfers, int step) {
        return transfers.stream().flatMap(transfer -> transfer.box().cut(tensorsInARow(transfer)).stream()
                .map(box -> row(transfer.stack(), box, transfer.source(), transfer.destination(), step)));
    }

    private long tensorsInARow(ShardTransfer transfer) {
        boolean stacked = transfer.stack().weight().isStacked();
        return ranges ? Long.MAX_VALUE : stacked ? transfer.box().experts().length() : 1;
    }

    private Row row(TensorStack stack, TensorBox box, int source, int worker, int step) {
        Roles roles = plan.roles();
        Map<String, String> cells = new LinkedHashMap<>();
        cells.put("tensor", stack.name(layers(stack, box.layers()), range(box.experts())));
        cells.put("source_rank", String.valueOf(source));
        cells.put("destination_rank", String.valueOf(worker));
        cells.put("inference_rank", String.valueOf(worker - roles.workers().first()));
        cells.put("slice", slice(stack, box));
        cells.put("source_slice", slice(stack, roles.trainers().local(stack, source, box)));
        cells.put("destination_slice", slice(stack, roles.workers().local(stack, worker, box)));
        cells.put("bytes", String.valueOf(box.bytes(stack)));
        cells.put("step", String.valueOf(step));
        return Row.ofCells(cells);
    }

    private static String layers(TensorStack stack, IndexRange places) {
        List<Integer> layers = stack.layers().subList((int) places.from(), (int) places.to());
        IndexRange hull = new IndexRange(layers.get(0), layers.get(layers.size() - 1) + 1L);
        return hull.length() == layers.size()
                ? range(hull)
                : layers.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
    }

    private static String range(IndexRange numbers) {
        return numbers.length() == 1
                ? String.valueOf(numbers.from())
                : "{" + numbers.from() + ".." + (numbers.to() - 1) + "}";
    }

    /** Stacked experts add a first dimension. Those after the weight's second are never cut. */
    private static String slice(TensorStack stack, TensorBox box) {
        List<IndexRange> dimensions = List.of(box.experts(), box.rows(), box.columns())
                .subList(stack.weight().isStacked() ? 0 : 1, 1 + stack.dimensions());
        return dimensions.isEmpty()
                ? "[...]"
                : dimensions.stream()
                        .map(range -> range.from() + ":" + range.to())
                        .collect(Collectors.joining(", ", "[", "]"));
    }
}
