package io.fabrictwin.sim.memory;

import io.fabrictwin.model.ops.Op;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Finds the first two accesses that really overlap in time and in bytes, one of them a write, or the first use of a freed
 * buffer. It sees only the order that was simulated; the checker tries the others.
 */
public final class RaceWatch {

    private final BufferTable[] byRank;
    private @Nullable Race race;

    /** An op, by the simulation's number of its lane and its index there. */
    public record Party(int lane, long index, boolean byNic) {}

    /** {@code first} is the earlier access, or the free. */
    public record Race(Party first, Party second, int rank, int buffer) {}

    private static final class Watched {
        final AccessTree reads = new AccessTree();
        final AccessTree writes = new AccessTree();
        /** The lane that freed it; {@code Op.NONE} while it is live. */
        int freedBy = Op.NONE;

        long freedAt;
    }

    private static final class BufferTable {
        final @Nullable Watched[] buffers;

        BufferTable(int size) {
            buffers = new Watched[size];
        }
    }

    public RaceWatch(int ranks, int buffers) {

        byRank = new BufferTable[ranks];
        Arrays.setAll(byRank, rank -> new BufferTable(buffers));
    }

    public Optional<Race> race() {
        return Optional.ofNullable(race);
    }

    /** Checks an access, and keeps it until {@link Access#close}. */
    public void open(Access access) {
        if (access.buffer != Op.NONE && race == null) {
            Watched buffer = check(access);
            (access.writes ? buffer.writes : buffer.reads).add(access);
        }
    }

    /** Checks an access that takes no time. */
    public void touch(Access access) {
        if (access.buffer != Op.NONE && race == null) {
            check(access);
        }
    }

    private Watched check(Access access) {
        Watched buffer = watched(access.rank, access.buffer);
        Access other = buffer.writes.collision(access);
        if (other == null && access.writes) {
            other = buffer.reads.collision(access);
        }
        if (other != null) {
            race = new Race(party(other), party(access), access.rank, access.buffer);
        } else if (buffer.freedBy != Op.NONE) {
            race = new Race(
                    new Party(buffer.freedBy, buffer.freedAt, false), party(access), access.rank, access.buffer);
        }
        return buffer;
    }

    public void alloc(int rank, int buffer) {
        watched(rank, buffer).freedBy = Op.NONE;
    }

    public void free(int rank, int buffer, int lane, long index) {
        Watched freed = watched(rank, buffer);
        Access user = freed.writes.any() != null ? freed.writes.any() : freed.reads.any();
        if (race == null && (user != null || freed.freedBy != Op.NONE)) {
            Party first = user != null ? party(user) : new Party(freed.freedBy, freed.freedAt, false);
            race = new Race(first, new Party(lane, index, false), rank, buffer);
        }
        freed.freedBy = lane;
        freed.freedAt = index;
    }

    private static Party party(Access access) {
        return new Party(access.lane, access.index, access.byNic);
    }

    private Watched watched(int rank, int buffer) {
        @Nullable Watched[] buffers = byRank[rank].buffers;
        Watched watched = buffers[buffer];
        if (watched == null) {
            watched = new Watched();
            buffers[buffer] = watched;
        }
        return watched;
    }
}
