package io.fabrictwin.model.workload.weightsync.tensors;

import java.util.Collections;
import java.util.List;

/**
 * Alike tensors of several layers and experts, such as every {@code q_proj}. Plans keep a stack's tensors side by side
 * in memory, so that one strided range names thousands of slices: Qwen3-235B has 36,945 tensors in 15 stacks.
 *
 * @param index its place among the model's stacks
 * @param layers the layers that have it, ascending; just 0 for a tensor outside the layers
 * @param experts in each of those layers; 1 for a tensor outside the experts
 */
public record TensorStack(int index, String pattern, Form form, Stage stage, List<Integer> layers, int experts) {
    public boolean isExpert() {
        return pattern.contains(Tensor.EXPERT);
    }

    public long tensors() {
        return (long) layers.size() * experts;
    }

    /** The name with these in place of the layer's and the expert's number. */
    public String name(String layer, String expert) {
        return Tensor.name(pattern, layer, expert);
    }

    public String firstName() {
        return name(layers.get(0).toString(), "0");
    }

    /** How many of its layers come before the model's layer {@code layer}. */
    public int layersBefore(int layer) {
        int found = Collections.binarySearch(layers, layer);
        return found >= 0 ? found : -found - 1;
    }
}
