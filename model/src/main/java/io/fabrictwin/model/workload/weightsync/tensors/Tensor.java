package io.fabrictwin.model.workload.weightsync.tensors;

/**
 * One tensor, or one part of a fused one.
 *
 * @param pattern its name, with {@link #LAYER} and {@link #EXPERT} in place of those numbers
 * @param layer 0 outside the layers
 * @param expert 0 outside the experts
 */
record Tensor(String pattern, int layer, int expert, Form form, Stage stage) {
    static final String LAYER = "{layer}";
    static final String EXPERT = "{expert}";

    static String name(String pattern, String layer, String expert) {
        return pattern.replace(LAYER, layer).replace(EXPERT, expert);
    }
}
