package io.fabrictwin.model.workload.weightsync.layouts;

import io.fabrictwin.model.workload.weightsync.tensors.Model;
import io.fabrictwin.model.workload.weightsync.tensors.TensorStack;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/**
 * A layout laid on the cluster: what each of one role's ranks holds, and where in its buffer of weights. Ranks are the
 * cluster's. A buffer holds the rank's shard of each stack in turn, packed.
 */
public final class Shards {
    /** A block, and the ranks that each hold all of it, ascending. */
    public record Piece(Block block, List<Integer> holders) {}

    private final Model model;
    private final Layout layout;
    private final int first;
    private final List<List<Piece>> distinct = new ArrayList<>();
    private final Block[][] shards;
    private final long[][] offsets;

    Shards(Model model, Layout layout, int first) {
        this.model = model;
        this.layout = layout;
        this.first = first;
        shards = new Block[model.stacks().size()][layout.ranks()];
        offsets = new long[shards.length + 1][layout.ranks()];
        model.stacks().forEach(this::add);
    }

    private void add(TensorStack stack) {
        int index = stack.index();
        Map<Block, Piece> pieces = new LinkedHashMap<>();
        for (int i = 0; i < count(); i++) {
            Piece piece = pieces.computeIfAbsent(layout.shard(stack, i), block -> new Piece(block, new ArrayList<>()));
            piece.holders().add(first + i);
            shards[index][i] = piece.block();
            offsets[index + 1][i] = offsets[index][i] + piece.block().bytes(stack);
        }
        distinct.add(List.copyOf(pieces.values()));
    }

    public Layout layout() {
        return layout;
    }

    public int first() {
        return first;
    }

    public int count() {
        return layout.ranks();
    }

    public IntStream ranks() {
        return IntStream.range(first, first + count());
    }

    public boolean contains(int rank) {
        return rank >= first && rank < first + count();
    }

    public Block shard(TensorStack stack, int rank) {
        return shards[stack.index()][rank - first];
    }

    public long offset(TensorStack stack, int rank) {
        return offsets[stack.index()][rank - first];
    }

    /** 0 for a rank outside the role. */
    public long bytes(int rank) {
        return contains(rank) ? offsets[shards.length][rank - first] : 0;
    }

    public long totalBytes() {
        return Arrays.stream(offsets[shards.length]).reduce(0, Math::addExact);
    }

    /** How many tensors a rank holds a slice of. */
    public long tensors(int rank) {
        return model.stacks().stream()
                .map(stack -> shard(stack, rank))
                .filter(block -> block.elements() > 0)
                .mapToLong(Block::tensors)
                .sum();
    }

    /** Cuts a block along the borders of these ranks' shards. */
    public List<Piece> cover(TensorStack stack, Block wanted) {
        List<Piece> pieces = new ArrayList<>();
        for (Piece piece : distinct.get(stack.index())) {
            if (piece.block().overlaps(wanted)) {
                pieces.add(new Piece(piece.block().intersect(wanted), piece.holders()));
            }
        }
        return pieces;
    }

    /** Where a block of a rank's shard lies in the rank's own tensor, which has its slice of each fused part in turn. */
    Block local(TensorStack stack, int rank, Block block) {
        Block shard = shard(stack, rank);
        long earlierParts = 0;
        for (int part = 0; part < stack.form().part(); part++) {
            earlierParts += layout.rows(stack.form().sibling(part), stack.isExpert(), rank - first)
                    .length();
        }
        return new Block(
                block.layers(),
                block.experts(),
                block.rows().shift(earlierParts - shard.rows().from()),
                block.columns().shift(-shard.columns().from()));
    }
}
