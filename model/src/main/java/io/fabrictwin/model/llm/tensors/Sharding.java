package io.fabrictwin.model.llm.tensors;

import java.util.ArrayList;
import java.util.List;

/**
 * How tensor parallelism cuts one weight.
 *
 * @param segments of the dimension that is cut. A fused tensor, such as q, k and v in one, has several, which are cut one
 *     by one: an even cut through the whole would give one rank all of q
 */
public record Sharding(Split split, List<Segment> segments) {
    /** @param headSize how many indices stay together; 0 where there are no heads */
    public record Segment(IndexRange range, long headSize) {
        /** Heads, or single indices. */
        public long units() {
            return range.length() / Math.max(1, headSize);
        }
    }

    /**
     * @param parts the rows of each part of a fused tensor; empty for a plain one
     * @param headSizes one for each part, or one for all, or none
     * @throws IllegalArgumentException if these do not fit the shape
     */
    public static Sharding of(Split split, List<Long> shape, List<Long> parts, List<Long> headSizes) {
        int axis = split == Split.ROW ? 1 : 0;
        if (split != Split.REPLICATED && shape.size() <= axis) {
            throw new IllegalArgumentException("it has no dimension " + axis + " to split");
        }
        if (split == Split.KV_HEADS && headSizes.isEmpty()) {
            throw new IllegalArgumentException("it splits by kv-heads; add head_size, the rows of one head");
        }
        if (!parts.isEmpty() && split != Split.COLUMN && split != Split.KV_HEADS) {
            throw new IllegalArgumentException("parts go only with a column or kv-heads split; remove them");
        }
        long length = shape.isEmpty() ? 1 : shape.get(axis);
        List<Long> lengths = parts.isEmpty() ? List.of(length) : parts;
        if (headSizes.size() > 1 && headSizes.size() != lengths.size()) {
            throw new IllegalArgumentException("give one head_size, or one for each part");
        }
        List<Segment> segments = new ArrayList<>();
        long end = 0;
        for (long part : lengths) {
            long head = headSizes.isEmpty() ? 0 : headSizes.get(segments.size() % headSizes.size());
            if (head > 0 && part % head != 0) {
                throw new IllegalArgumentException("head_size " + head + " does not divide " + part + "; correct it");
            }
            segments.add(new Segment(IndexRange.upTo(part).shift(end), head));
            end += part;
        }
        if (end != length) {
            throw new IllegalArgumentException("the parts add up to " + end + " rows; make them " + length);
        }
        return new Sharding(split, List.copyOf(segments));
    }

    public static Sharding replicated(List<Long> shape) {
        return of(Split.REPLICATED, shape, List.of(), List.of());
    }
}
