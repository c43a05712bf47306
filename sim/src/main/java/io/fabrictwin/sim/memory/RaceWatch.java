package io.fabrictwin.sim.memory;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Range;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first two accesses that really overlap in time and in bytes, one of them a write, or the first use of a freed
 * buffer. It sees only the order that was simulated; the checker tries the others.
 */
public final class RaceWatch {

    private final int buffers;

    /** For each rank and buffer, the open reads and then the open writes; made when first needed. */
    private final @Nullable AccessTree[] trees;

    /** Who freed each buffer that is not live. */
    private final Map<Integer, Party> frees = new HashMap<>();

    private @Nullable Race race;

    /** An op, by the simulation's number of its lane and its index there. */
    public record Party(int lane, long index, boolean byNic) {}

    /** {@code first} is the earlier access, or the free. */
    public record Race(Party first, Party second, int rank, int buffer) {}

    public RaceWatch(int ranks, int buffers) {
        this.buffers = buffers;
        trees = new AccessTree[Math.multiplyExact(2 * ranks, buffers)];
    }

    public Optional<Race> race() {
        return Optional.ofNullable(race);
    }

    /** Checks an access, and keeps it until {@link Access#close}. */
    public void open(Access access) {
        if (access.buffer != Op.NONE && race == null) {
            int reads = slot(access.rank, access.buffer);
            if (!isClear(reads, access.start, access.end, access.writes)) {
                check(access);
            }
            int slot = reads + (access.writes ? 1 : 0);
            AccessTree tree = trees[slot];
            if (tree == null) {
                tree = new AccessTree();
                trees[slot] = tree;
            }
            tree.add(access);
        }
    }

    /** Checks an access that takes no time. */
    public void touch(Access access) {
        if (access.buffer != Op.NONE && race == null) {
            check(access);
        }
    }

    /** A quick look that clears most accesses. The others need {@link #touch} to tell. */
    public boolean isClear(Range range, int leg, boolean writes) {
        long start = range.offset(leg);
        return isClear(slot(range.rank(leg), range.buffer()), start, start + range.extent(), writes);
    }

    private boolean isClear(int slot, long start, long end, boolean writes) {
        return frees.isEmpty() && !mayHold(slot + 1, start, end) && !(writes && mayHold(slot, start, end));
    }

    private boolean mayHold(int slot, long start, long end) {
        AccessTree tree = trees[slot];
        return tree != null && tree.mayHold(start, end);
    }

    private void check(Access access) {
        int slot = slot(access.rank, access.buffer);
        Access other = collision(trees[slot + 1], access);
        if (other == null && access.writes) {
            other = collision(trees[slot], access);
        }
        Party first = other != null ? party(other) : frees.isEmpty() ? null : frees.get(slot);
        if (first != null) {
            race = new Race(first, party(access), access.rank, access.buffer);
        }
    }

    private static @Nullable Access collision(@Nullable AccessTree tree, Access access) {
        return tree == null ? null : tree.collision(access);
    }

    public void alloc(int rank, int buffer) {
        frees.remove(slot(rank, buffer));
    }

    public void free(int rank, int buffer, int lane, long index) {
        Party freeing = new Party(lane, index, false);
        Party first = frees.put(slot(rank, buffer), freeing);
        for (int slot = slot(rank, buffer); slot < slot(rank, buffer) + 2; slot++) {
            AccessTree tree = trees[slot];
            Access user = tree == null ? null : tree.any();
            first = user == null ? first : party(user);
        }
        if (race == null && first != null) {
            race = new Race(first, freeing, rank, buffer);
        }
    }

    private int slot(int rank, int buffer) {
        return 2 * (rank * buffers + buffer);
    }

    private static Party party(Access access) {
        return new Party(access.lane, access.index, access.byNic);
    }
}
