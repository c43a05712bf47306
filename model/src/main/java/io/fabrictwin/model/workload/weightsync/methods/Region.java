package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.workload.weightsync.layouts.Block;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Interval;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;
import java.util.List;
import java.util.Optional;

/** A block of a stack, packed into a rank's buffer from an offset. */
record Region(TensorStack stack, Block held, int rank, int buffer, long offset) {
    static Region of(Shards shards, TensorStack stack, int rank, int buffer) {
        return new Region(stack, shards.shard(stack, rank), rank, buffer, shards.offset(stack, rank));
    }

    /** {@code bucket} is where the part's bucket lies. */
    static Region of(Bucket.Part part, Extent bucket) {
        return new Region(part.stack(), part.block(), bucket.rank(), bucket.buffer(), bucket.offset() + part.offset());
    }

    /** Moves a block that both regions hold: in one move, unless that would take a second stride. */
    List<Move> moves(Block block, Region target) {
        Optional<Move> move = extent(block).flatMap(from -> target.extent(block).map(to -> new Move(from, to)));
        if (move.isPresent()) {
            return List.of(move.get());
        }
        return block.cut(block.layers().length() > 1 ? block.experts().length() : 1).stream()
                .flatMap(smaller -> moves(smaller, target).stream())
                .toList();
    }

    private Optional<Extent> extent(Block block) {
        Interval[] wanted = {block.columns(), block.rows(), block.experts(), block.layers()};
        Interval[] present = {held.columns(), held.rows(), held.experts(), held.layers()};
        long step = stack.form().elementBytes();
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
        return Optional.of(new Extent(rank, buffer, start, rowBytes, rows, rows == 1 ? rowBytes : stride));
    }
}
