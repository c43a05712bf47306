package io.fabrictwin.model.workload.weightsync.tensors;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The tensors of a model.
 *
 * @param source the file that they came from
 * @param notes what the reader left out or took as read, a sentence each
 */
public record Model(String source, List<TensorStack> stacks, List<String> notes) {
    static final int MAX_TENSORS = 1_000_000;

    private record Kind(String pattern, Form form, Stage stage) {}

    static Model of(String source, List<Tensor> tensors, List<String> notes) {
        Map<Kind, List<Tensor>> alike = new LinkedHashMap<>();
        double bytes = 0;
        for (Tensor tensor : tensors) {
            Form form = tensor.form();
            alike.computeIfAbsent(new Kind(tensor.pattern(), form, tensor.stage()), kind -> new ArrayList<>())
                    .add(tensor);
            double size = (double) form.rows() * form.elementBytes();
            for (int i = 1; i < form.shape().size(); i++) {
                size *= form.shape().get(i);
            }
            bytes += size;
        }
        if (bytes > 64.0 * 1024 * Size.GIB) {
            throw Origin.of(source).error("the model is past the limit of 64 TiB; check its dimensions");
        }
        List<TensorStack> stacks = new ArrayList<>();
        alike.forEach((kind, members) -> stacks.add(stack(source, stacks.size(), kind, members)));
        return new Model(source, List.copyOf(stacks), List.copyOf(notes));
    }

    private static TensorStack stack(String source, int index, Kind kind, List<Tensor> members) {
        List<Integer> layers =
                members.stream().map(Tensor::layer).distinct().sorted().toList();
        int experts = members.stream().mapToInt(Tensor::expert).max().orElse(0) + 1;
        TensorStack stack = new TensorStack(index, kind.pattern(), kind.form(), kind.stage(), layers, experts);
        if (stack.tensors() != members.size()) {
            throw Origin.of(source)
                    .error("found " + members.size() + " alike tensors named " + kind.pattern() + ", but "
                            + layers.size() + " layers of " + experts + " experts make " + stack.tensors()
                            + "; give all of the model's files, with every expert of a layer in one shape and type");
        }
        return stack;
    }

    static void requireFewEnough(String source, long tensors) {
        if (tensors > MAX_TENSORS) {
            throw Origin.of(source)
                    .error("the model is past the limit of " + Numbers.grouped(MAX_TENSORS)
                            + " tensors; check its numbers of layers and experts");
        }
    }

    public int layers() {
        return stacks.stream()
                .mapToInt(stack -> stack.layers().get(stack.layers().size() - 1) + 1)
                .max()
                .orElse(1);
    }

    public boolean hasExperts() {
        return stacks.stream().anyMatch(TensorStack::isExpert);
    }

    public long tensors() {
        return stacks.stream()
                .filter(stack -> stack.form().part() == 0)
                .mapToLong(TensorStack::tensors)
                .sum();
    }

    public long parameters() {
        return stacks.stream()
                .mapToLong(stack -> stack.tensors() * stack.form().elements())
                .sum();
    }

    public long bytes() {
        return stacks.stream()
                .mapToLong(stack -> stack.tensors() * stack.form().bytes())
                .sum();
    }
}
