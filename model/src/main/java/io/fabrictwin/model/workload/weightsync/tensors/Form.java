package io.fabrictwin.model.workload.weightsync.tensors;

import java.util.List;

/**
 * A tensor's shape, type and split. It is seen as a matrix: dimension 0 gives the rows and all others the columns.
 *
 * <p>A fused tensor, such as q, k and v in one, is several forms: its parts are split one by one, because an even cut
 * through the whole would give one rank all of q.
 *
 * @param shape of the whole tensor
 * @param headSize how many indices of the split dimension stay together; 0 where it has no heads
 * @param parts the rows of each part
 * @param part which of them this is
 */
public record Form(List<Long> shape, int elementBytes, Split split, long headSize, List<Long> parts, int part) {
    static Form of(List<Long> shape, int elementBytes, Split split, long headSize) {
        return new Form(shape, elementBytes, split, headSize, List.of(shape.isEmpty() ? 1 : shape.get(0)), 0);
    }

    /** Another part of the same tensor. */
    public Form sibling(int index) {
        return new Form(shape, elementBytes, split, headSize, parts, index);
    }

    public long rows() {
        return parts.get(part);
    }

    /** Where this part starts in the whole tensor. */
    public long firstRow() {
        return rowsOfParts(part);
    }

    public long wholeRows() {
        return rowsOfParts(parts.size());
    }

    public long columns() {
        return elementsFrom(1);
    }

    /** The columns that one index of dimension 1 spans. */
    public long columnsPerIndex() {
        return elementsFrom(2);
    }

    /** The length of the dimension that is split. */
    public long splitLength() {
        return split == Split.ROW ? shape.get(1) : rows();
    }

    public long elements() {
        return Math.multiplyExact(rows(), columns());
    }

    public long bytes() {
        return Math.multiplyExact(elements(), elementBytes);
    }

    private long rowsOfParts(int count) {
        long rows = 0;
        for (int i = 0; i < count; i++) {
            rows += parts.get(i);
        }
        return rows;
    }

    private long elementsFrom(int dimension) {
        long elements = 1;
        for (int i = dimension; i < shape.size(); i++) {
            elements = Math.multiplyExact(elements, shape.get(i));
        }
        return elements;
    }
}
