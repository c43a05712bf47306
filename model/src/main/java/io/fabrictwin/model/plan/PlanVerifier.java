package io.fabrictwin.model.plan;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.SteadyStretch;
import io.fabrictwin.model.units.Numbers;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Refuses ops that no hardware could run, in words for the plan's author: bytes outside a buffer, a direct access to
 * another load/store domain, ends of unequal size, a flag or context that does not exist, and lanes that join unequally often.
 *
 * <p>A plan can have billions of ops, so each is verified as an engine reads it. Every engine gets its lanes from {@link
 * Plan#lanes}, and so none can run an op that was not verified.
 */
public final class PlanVerifier {
    /** Joins are counted in advance for a rank with so few ops. Beyond that, an engine reports a missing one as a hang. */
    private static final long MOST_OPS_FOR_JOINS = 1 << 14;

    private final Plan plan;
    private final int rank;
    private final List<Lane> lanes;
    private final int ranks;
    private final int flags;
    private volatile boolean joinsCounted;

    /** What is wrong with the op being verified. */
    private static final class Fault extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Fault(String message) {
            super(message, null, false, false);
        }
    }

    private PlanVerifier(Plan plan, int rank, List<Lane> lanes) {
        this.plan = plan;
        this.rank = rank;
        this.lanes = lanes;
        ranks = plan.ranks();
        flags = plan.flags().size();
    }

    /** The same lanes, whose scripts throw a {@link BadInputException} in place of giving a wrong op. */
    static List<Lane> verified(Plan plan, int rank, List<Lane> lanes) {
        return lanes.stream().map(new PlanVerifier(plan, rank, lanes)::verified).toList();
    }

    private Lane verified(Lane lane) {
        if (lane.job() < 0 || lane.job() >= plan.jobs().size()) {
            throw refusal(lane, ": there is no job " + lane.job() + "; pass the index that PlanBuilder.job returned");
        }
        if (!(lane.rate() > 0)) {
            throw refusal(lane, ": its rate is " + lane.rate() + "; give it one above 0");
        }
        return lane.withScript(new VerifiedScript(lane, lane.script()));
    }

    private final class VerifiedScript implements Script {
        private final Lane lane;
        private final Script script;

        VerifiedScript(Lane lane, Script script) {
            this.lane = lane;
            this.script = script;
        }

        @Override
        public long size() {
            return script.size();
        }

        @Override
        public Script cursor() {
            return new VerifiedScript(lane, script.cursor());
        }

        @Override
        public @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
            return script.nextSteady(index, leastTurns);
        }

        @Override
        public String origin(long index) {
            return script.origin(index);
        }

        @Override
        public void op(long index, Op op) {
            script.op(index, op);
            try {
                verify(op, lane);
            } catch (Fault fault) {
                throw refusal(lane, ", op " + index + " (" + Types.word(op.kind()) + "): " + fault.getMessage());
            }
        }
    }

    private BadInputException refusal(Lane lane, String rest) {
        return new BadInputException("the plan is wrong at " + Explanations.actor(rank, lane) + rest);
    }

    private void verify(Op op, Lane lane) {
        if (op.legs() < 1) {
            throw new Fault("it has " + op.legs() + " legs; give it at least 1");
        }
        switch (op.kind()) {
            case SKIP, FENCE, ROUND -> {}
            case PUT -> transfer(op, rank, op.peer());
            case GET -> transfer(op, op.peer(), rank);
            case FLUSH -> context(op.context());
            case NOTIFY -> {
                reachable(op.peer());
                reachable(op.peer() + op.legs() - 1);
                flag(op.signal());
            }
            case WAIT -> {
                flag(op.signal());
                flag(op.signal() + op.legs() - 1);
            }
            case READ, WRITE, COPY, REDUCE -> direct(op);
            case COMPUTE -> {
                if (op.value() < 0) {
                    throw new Fault("it takes " + op.value() + " ps; give it 0 or more");
                }
            }
            case ALLOC, FREE -> lifetime(op.target());
            case JOIN -> joins();
            case MILESTONE -> {
                if (op.value() < 0
                        || op.value()
                                >= plan.jobs().get(lane.job()).milestones().size()) {
                    throw new Fault("the job has no milestone " + op.value() + "; list it in Job.withMilestones");
                }
            }
        }
    }

    private void transfer(Op op, int from, int into) {
        context(op.context());
        exists(op.peer());
        if (op.signal() != Op.NONE) {
            flag(op.signal());
            if (op.kind() == OpKind.GET) {
                throw new Fault("a get cannot raise a peer's signal; give it a counter");
            }
        }
        if (op.counter() != Op.NONE) {
            flag(op.counter());
        }
        end(op.source(), from, "source");
        end(op.target(), into, "target");
        sameSize(op);
    }

    private void end(Range range, int owner, String role) {
        if (range.buffer() != Op.NONE) {
            if (range.rank() != owner) {
                throw new Fault("its " + role + " is on rank " + range.rank() + ", but must be on rank " + owner
                        + (owner == rank ? ", which posts it" : ", its peer"));
            }
            inside(range, 0, role);
        }
    }

    private void direct(Op op) {
        OpKind kind = op.kind();
        direct(op.source(), op.legs(), "source", kind != OpKind.WRITE);
        direct(op.target(), kind == OpKind.REDUCE ? 1 : op.legs(), "target", kind != OpKind.READ);
        if (op.addend().buffer() != Op.NONE) {
            direct(op.addend(), 1, "addend", kind == OpKind.REDUCE);
        }
        if (kind == OpKind.COPY || (kind == OpKind.REDUCE && op.epilogue() == Epilogue.NONE)) {
            sameSize(op);
        }
    }

    private void direct(Range range, int legs, String role, boolean wanted) {
        if ((range.buffer() != Op.NONE) != wanted) {
            throw new Fault(wanted ? "it has no " + role + "; give it one" : "it takes no " + role + "; remove it");
        }
        for (int leg = 0; wanted && leg < legs; leg++) {
            reachable(range.rank(leg));
            inside(range, leg, role);
        }
    }

    private void lifetime(Range range) {
        if (range.rank() != rank) {
            throw new Fault("the buffer is on rank " + range.rank() + "; only that rank may allocate or free it");
        }
        inside(range, 0, "buffer");
    }

    private static void sameSize(Op op) {
        if (op.source().bytes() != op.target().bytes()) {
            throw new Fault("its source has " + Numbers.grouped(op.source().bytes()) + " bytes and its target "
                    + Numbers.grouped(op.target().bytes()) + "; make them equal");
        }
    }

    private void inside(Range range, int leg, String role) {
        if (range.buffer() < 0 || range.buffer() >= plan.buffers().size()) {
            throw new Fault(
                    "there is no buffer " + range.buffer() + "; pass an index that PlanBuilder.buffer returned");
        }
        long offset = range.offset(leg);
        if ((offset | range.rowBytes() | range.rows() | range.stride()) < 0) {
            throw new Fault("its " + role + " has a negative offset, size or stride; make each 0 or more");
        }
        Buffer buffer = plan.buffers().get(range.buffer());
        if (range.bytes() != 0 && range.extent() > buffer.bytes(range.rank(leg)) - offset) {
            throw new Fault("its " + role + " takes " + Numbers.grouped(range.extent()) + " bytes from offset "
                    + Numbers.grouped(offset) + " of rank " + range.rank(leg) + "'s " + buffer.name() + ", which has "
                    + Numbers.grouped(buffer.bytes(range.rank(leg))) + "; enlarge the buffer, or name fewer bytes");
        }
    }

    private void reachable(int other) {
        if (other != rank) {
            exists(other);
            if (!plan.cluster().canLoadStore(rank, other)) {
                throw new Fault("loads and stores cannot reach rank " + other
                        + ", which is in another node and load/store domain; use a put or a get");
            }
        }
    }

    private void exists(int other) {
        if (other < 0 || other >= ranks) {
            throw new Fault("there is no rank " + other + "; pick one from 0 to " + (ranks - 1));
        }
    }

    private void flag(int index) {
        if (index < 0 || index >= flags) {
            throw new Fault("there is no flag " + index + "; pass an index that PlanBuilder.flag returned");
        }
    }

    private void context(int index) {
        if (index < 0 || index >= plan.contexts().size()) {
            throw new Fault("there is no context " + index + "; pass an index that PlanBuilder.ginContext returned");
        }
    }

    private void joins() {
        if (joinsCounted
                || lanes.stream().mapToDouble(lane -> lane.script().size()).sum() > MOST_OPS_FOR_JOINS) {
            joinsCounted = true;
            return;
        }
        long[] joins = lanes.stream().mapToLong(PlanVerifier::joins).toArray();
        int[] lastOfJob = new int[plan.jobs().size()];
        for (int i = 0; i < joins.length; i++) {
            lastOfJob[lanes.get(i).job()] = i;
        }
        for (int i = 0; i < joins.length; i++) {
            int last = lastOfJob[lanes.get(i).job()];
            if (joins[i] != joins[last]) {
                throw new Fault("a join meets every lane of the rank and job, but "
                        + lanes.get(i).name() + " has " + joins[i] + " and "
                        + lanes.get(last).name() + " has " + joins[last] + "; make them equal");
            }
        }
        joinsCounted = true;
    }

    private static long joins(Lane lane) {
        Op op = new Op();
        Script script = lane.script().cursor();
        long joins = 0;
        for (long index = 0; index < script.size(); index++) {
            script.op(index, op);
            joins += op.kind() == OpKind.JOIN ? 1 : 0;
        }
        return joins;
    }
}
