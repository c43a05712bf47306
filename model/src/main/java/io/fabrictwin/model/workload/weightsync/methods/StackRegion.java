package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.llm.tensors.IndexRange;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.llm.tensors.TensorStack;
import io.fabrictwin.model.workload.weightsync.layouts.BoxRuns;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.List;
import java.util.Optional;

/** A box of a stack, packed into a rank's buffer from an offset. */
record StackRegion(TensorStack stack, TensorBox held, int rank, int buffer, long offset) {
    static StackRegion of(Shards shards, TensorStack stack, int rank, int buffer) {
        return new StackRegion(stack, shards.shard(stack, rank), rank, buffer, shards.offset(stack, rank));
    }

    /** Where some of a part lies, if the part's bucket lies at {@code bucket}. */
    static StackRegion of(Bucket.BucketPart part, BoxRuns some, ByteRange bucket) {
        BoxRuns all = part.boxes();
        long index = all.indexOf(some);
        long offset = bucket.offset() + part.offset() + index * all.first().bytes(all.stack());
        return new StackRegion(all.stack(), all.run(index), bucket.rank(), bucket.buffer(), offset);
    }

    /** Moves runs that both regions hold. A region that holds only the first run has the others packed behind it. */
    List<Move> moves(BoxRuns boxes, StackRegion target) {
        return moves(boxes.first(), target).stream()
                .map(move -> boxes.runs() == 1 ? move : move.repeated(boxes.runs(), step(boxes), target.step(boxes)))
                .toList();
    }

    private long step(BoxRuns boxes) {
        return held.overlaps(boxes.run(1)) ? held.bytes(stack) / held.tensors() * boxes.step() : held.bytes(stack);
    }

    /** Moves a box that both regions hold: in one move, unless that would take a second stride. */
    List<Move> moves(TensorBox box, StackRegion target) {
        Optional<Move> move = extent(box).flatMap(from -> target.extent(box).map(to -> new Move(from, to)));
        if (move.isPresent()) {
            return List.of(move.get());
        }
        return box.cut(box.layers().length() > 1 ? box.experts().length() : 1).stream()
                .flatMap(smaller -> moves(smaller, target).stream())
                .toList();
    }

    private Optional<ByteRange> extent(TensorBox box) {
        IndexRange[] wanted = {box.columns(), box.rows(), box.experts(), box.layers()};
        IndexRange[] present = {held.columns(), held.rows(), held.experts(), held.layers()};
        long step = stack.elementBytes();
        long start = offset;
        long rowBytes = step;
        long rows = 1;
        long stride = 0;
        for (int axis = 0; axis < wanted.length; axis++) {
            long count = wanted[axis].length();
            start += (wanted[axis].from() - present[axis].from()) * step;
            if (rows == 1 && rowBytes == step) {
                rowBytes *= count;
            } else if (rows == 1) {
                rows = count;
                stride = step;
            } else if (count == 1 || rows * stride == step) {
                rows *= count;
            } else {
                return Optional.empty();
            }
            step *= present[axis].length();
        }
        return Optional.of(new ByteRange(rank, buffer, start, rowBytes, rows, rows == 1 ? rowBytes : stride));
    }
}
