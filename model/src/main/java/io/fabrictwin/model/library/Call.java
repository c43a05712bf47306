package io.fabrictwin.model.library;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.StreamOp;
import java.util.stream.IntStream;

/** A call that has been declared on a {@link Communicator}. Any rank of it may issue the call, as often as it likes. */
@Api({"inputBytes", "outputBytes", "send", "recv"})
public final class Call {
    private final LibraryCall spec;
    private final CallSchedule schedule;

    /** One half of a {@link Communicator#sendRecv}, for {@link GpuStream#group}. */
    @Api
    public static final class Half {
        final StreamOp.Issued issued;

        private Half(StreamOp.Issued issued) {
            this.issued = issued;
        }
    }

    Call(LibraryCall spec, CallSchedule schedule) {
        this.spec = spec;
        this.schedule = schedule;
    }

    public LibraryCall spec() {
        return spec;
    }

    CallSchedule schedule() {
        return schedule;
    }

    /** What holds if every rank issues it alike. */
    public Symmetry symmetry() {
        return schedule.symmetry();
    }

    /** What the call reads from a rank's input. */
    public long inputBytes(int rank) {
        return bytes(rank, true);
    }

    /** What the call writes to a rank's output. */
    public long outputBytes(int rank) {
        return bytes(rank, false);
    }

    private long bytes(int rank, boolean input) {
        RankGroups groups = spec.groups();
        int group = groups.groupOf(rank);
        if (group < 0) {
            return 0;
        }
        boolean root = groups.indexOf(rank) == spec.root();
        return switch (spec.op()) {
            case ALL_REDUCE, SEND_RECV -> spec.bytes();
            case ALL_GATHER -> spec.bytes() / (input ? groups.size() : 1);
            case REDUCE_SCATTER -> spec.bytes() / (input ? 1 : groups.size());
            case BROADCAST -> root || !input ? spec.bytes() : 0;
            case REDUCE -> root || input ? spec.bytes() : 0;
            case ALL_TO_ALL ->
                spec.counts()
                        .map(counts -> IntStream.range(0, groups.size())
                                .map(index -> groups.rank(group, index))
                                .mapToLong(peer -> input ? counts.bytes(rank, peer) : counts.bytes(peer, rank))
                                .sum())
                        .orElse(spec.bytes());
        };
    }

    public Half send(Address from) {
        return half(from, Address.NONE);
    }

    public Half recv(Address into) {
        return half(Address.NONE, into);
    }

    private Half half(Address input, Address output) {
        if (spec.op() != CollectiveOp.SEND_RECV) {
            throw new BadInputException("a call of " + spec.op() + " has no halves; declare one with sendRecv");
        }
        return new Half(new StreamOp.Issued(spec, input, output));
    }
}
