package io.fabrictwin.model.llm.tensors;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * Alike stored tensors of several layers and experts, such as the scales of every {@code q_proj}. Plans keep a stack's
 * tensors side by side in memory, so that one strided range names thousands of slices: Qwen3-235B has 36,945 tensors in
 * 15 stacks. Each segment of a fused tensor is a stack of its own, and those of one tensor follow each other.
 */
public final class TensorStack {
    private final int index;
    private final Weight weight;
    private final Encoding.StoredArray array;
    private final int segment;
    private final List<Integer> layers;
    private final TensorBox whole;
    private final long elementBytes;

    TensorStack(
            int index,
            Weight weight,
            Encoding.StoredArray array,
            int segment,
            List<Integer> layers,
            IndexRange experts) {
        this.index = index;
        this.weight = weight;
        this.array = array;
        this.segment = segment;
        this.layers = layers;
        elementBytes = weight.shape().stream().skip(2).reduce(array.elementBytes(), Math::multiplyExact);
        IndexRange out = weight.sharding().segments().size() > 1
                ? weight.sharding().segments().get(segment).range()
                : IndexRange.upTo(weight.length(0));
        whole = oriented(
                IndexRange.upTo(layers.size()),
                experts,
                out.blocksStarted(array.outBlock()),
                IndexRange.upTo(weight.length(1)).blocksStarted(array.inBlock()));
    }

    /** Its place among the model's stacks. */
    public int index() {
        return index;
    }

    public Weight weight() {
        return weight;
    }

    public int segment() {
        return segment;
    }

    /** The layers that have it, ascending; just 0 for a tensor outside the layers. */
    public List<Integer> layers() {
        return layers;
    }

    public TensorBox whole() {
        return whole;
    }

    public long elementBytes() {
        return elementBytes;
    }

    /** How many of a box's rows and columns are dimensions of the stored tensor. */
    public int dimensions() {
        return Math.min(array.dimensions(), weight.shape().size());
    }

    /** Whether it holds the weight's values, and not scales. */
    public boolean holdsValues() {
        return array.equals(weight.encoding().arrays().get(0));
    }

    public String pattern() {
        return Encoding.nameBeside(weight.pattern(), array.suffix());
    }

    /** The name with these in place of the layer's and the expert's number. */
    public String name(String layer, String expert) {
        return Weight.fill(pattern(), layer, expert);
    }

    /** The places in {@link #layers} of those of the model's layers that it has. */
    public IndexRange placesOf(IndexRange modelLayers) {
        return new IndexRange(before(modelLayers.from()), before(modelLayers.to()));
    }

    /** The places of those of these layers that it has, in runs. */
    public List<IndexRange> placesOf(List<Integer> modelLayers) {
        List<IndexRange> runs = new ArrayList<>();
        for (int layer : modelLayers) {
            int place = Collections.binarySearch(layers, layer);
            if (place >= 0) {
                boolean follows = !runs.isEmpty() && runs.get(runs.size() - 1).to() == place;
                runs.add(new IndexRange(follows ? runs.remove(runs.size() - 1).from() : place, place + 1L));
            }
        }
        return runs;
    }

    /** The elements without which this slice of the weight cannot be read. */
    public TensorBox needed(TensorBox slice) {
        return oriented(
                        slice.layers(),
                        slice.experts(),
                        slice.rows().blocksTouched(array.outBlock()),
                        slice.columns().blocksTouched(array.inBlock()))
                .intersect(whole);
    }

    /**
     * The elements that the holder of this slice of the weight gives to others. Where two slices share a block, it is
     * the one with the block's start, so that what two ranks give is equal or shares no element.
     */
    public TensorBox given(TensorBox slice) {
        return oriented(
                        slice.layers(),
                        slice.experts(),
                        given(slice.rows(), array.outBlock()),
                        given(slice.columns(), array.inBlock()))
                .intersect(whole);
    }

    private static IndexRange given(IndexRange range, long block) {
        return block == Encoding.WHOLE ? range.blocksTouched(block) : range.blocksStarted(block);
    }

    private TensorBox oriented(IndexRange places, IndexRange experts, IndexRange out, IndexRange in) {
        return weight.transposed() && array.dimensions() == 2
                ? new TensorBox(places, experts, in, out)
                : new TensorBox(places, experts, out, in);
    }

    private int before(long layer) {
        int found = Collections.binarySearch(layers, (int) layer);
        return found >= 0 ? found : -found - 1;
    }
}
