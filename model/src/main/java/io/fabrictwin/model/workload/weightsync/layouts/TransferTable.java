package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.workload.weightsync.tensors.Form;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;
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
        return plan.roles()
                .workers()
                .ranks()
                .boxed()
                .flatMap(worker -> Stream.concat(
                        rows(plan.inNode(worker), worker, 0),
                        plan.visits(worker).stream().flatMap(visit -> rows(visit.transfers(), worker, visit.step()))));
    }

    private Stream<Row> rows(List<Transfer> transfers, int worker, int step) {
        return transfers.stream().flatMap(transfer -> transfer.block().cut(ranges ? Long.MAX_VALUE : 1).stream()
                .map(block -> row(transfer.stack(), block, transfer.source(), worker, step)));
    }

    private Row row(TensorStack stack, Block block, int source, int worker, int step) {
        Roles roles = plan.roles();
        Form form = stack.form();
        Map<String, String> cells = new LinkedHashMap<>();
        cells.put("tensor", stack.name(layers(stack, block.layers()), range(block.experts())));
        cells.put("source_rank", String.valueOf(source));
        cells.put("destination_rank", String.valueOf(worker));
        cells.put("inference_rank", String.valueOf(worker - roles.workers().first()));
        cells.put("slice", slice(form, block.rows().shift(form.firstRow()), block.columns()));
        Block there = roles.trainers().local(stack, source, block);
        cells.put("source_slice", slice(form, there.rows(), there.columns()));
        Block here = roles.workers().local(stack, worker, block);
        cells.put("destination_slice", slice(form, here.rows(), here.columns()));
        cells.put("bytes", String.valueOf(block.bytes(stack)));
        cells.put("step", String.valueOf(step));
        return Row.ofCells(cells);
    }

    private static String layers(TensorStack stack, Interval places) {
        List<Integer> layers = stack.layers().subList((int) places.from(), (int) places.to());
        Interval hull = new Interval(layers.get(0), layers.get(layers.size() - 1) + 1L);
        return hull.length() == layers.size()
                ? range(hull)
                : layers.stream().map(String::valueOf).collect(Collectors.joining(",", "{", "}"));
    }

    private static String range(Interval numbers) {
        return numbers.length() == 1
                ? String.valueOf(numbers.from())
                : "{" + numbers.from() + ".." + (numbers.to() - 1) + "}";
    }

    /** Dimensions after the second are never cut. */
    private static String slice(Form form, Interval rows, Interval columns) {
        long step = form.columnsPerIndex();
        return switch (form.shape().size()) {
            case 0 -> "[...]";
            case 1 -> "[" + rows.from() + ":" + rows.to() + "]";
            default ->
                "[" + rows.from() + ":" + rows.to() + ", " + columns.from() / step + ":" + columns.to() / step + "]";
        };
    }
}
