package io.fabrictwin.model.llm.tensors;

import java.util.List;

/**
 * One kind of weight as the network uses it, such as every {@code q_proj}, whatever type it is stored in.
 *
 * @param pattern its name, with {@link #LAYER} and {@link #EXPERT} in place of those numbers
 * @param shape of one expert's, if there are experts; [out, in] for a linear layer
 * @param transposed whether it is stored as [in, out]
 * @param experts how many there are in a layer, or 0. With no {@link #EXPERT} in the name, they are stacked in one tensor
 */
public record Weight(
        String pattern,
        List<Long> shape,
        boolean transposed,
        int experts,
        Sharding sharding,
        StageRule stage,
        ModelPart section,
        WeightUse usage,
        Encoding encoding) {
    public static final String LAYER = "{layer}";
    public static final String EXPERT = "{expert}";

    /** The part of the model that a weight belongs to. */
    public enum ModelPart {
        TEXT,
        VISION,
        /** Multi-token prediction. */
        MTP
    }

    public enum WeightUse {
        /** The matrix of a linear layer, which a quantization may cover. */
        LINEAR,
        PARAMETER,
        /** Stored and sent, but no parameter: a router's bias, or a second copy of the embedding. */
        BUFFER
    }

    public boolean isExpert() {
        return experts > 0;
    }

    public boolean isStacked() {
        return isExpert() && !pattern.contains(EXPERT);
    }

    /** The length of a dimension; 1 for one that it lacks. */
    public long length(int dimension) {
        return dimension < shape.size() ? shape.get(dimension) : 1;
    }

    /** In one layer, over all experts. */
    public long parameters() {
        return usage == WeightUse.BUFFER ? 0 : shape.stream().reduce((long) Math.max(1, experts), Math::multiplyExact);
    }

    public String name(int layer, int expert) {
        return fill(pattern, String.valueOf(layer), String.valueOf(expert));
    }

    static String fill(String pattern, String layer, String expert) {
        return pattern.replace(LAYER, layer).replace(EXPERT, expert);
    }

    public Weight storedAs(Encoding other) {
        // MXFP4 packs along the input, so it stores [out, in] whatever the unquantized weight does.
        return new Weight(
                pattern, shape, transposed && !other.isMxfp4(), experts, sharding, stage, section, usage, other);
    }
}
