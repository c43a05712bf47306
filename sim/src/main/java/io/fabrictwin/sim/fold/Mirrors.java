package io.fabrictwin.sim.fold;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.SteadyStretch;
import io.fabrictwin.model.plan.Plan;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The lanes of the ranks that are not simulated. A put that leaves the simulated nodes stands for its mirror image, which
 * enters them, so the bytes that it touches there must be those that the image names.
 */
public final class Mirrors {
    private final Plan plan;
    private final NodeFold fold;
    private final Map<Integer, List<Lane>> lanes = new HashMap<>();
    private final Op image = new Op();

    public Mirrors(Plan plan, NodeFold fold) {
        this.plan = plan;
        this.fold = fold;
    }

    /** The lane's script, with the far end of each put and get moved to the peer's image. */
    public Script script(int rank, int place, Lane lane) {
        return fold.copies() == 1
                ? lane.script().cursor()
                : new Mirrored(rank, place, lane.script().cursor());
    }

    private final class Mirrored implements Script {
        private final int rank;
        private final int place;
        private final Script own;
        private Script mirror;
        private int peer = Op.NONE;

        Mirrored(int rank, int place, Script own) {
            this.rank = rank;
            this.place = place;
            this.own = own;
            mirror = own;
        }

        @Override
        public long size() {
            return own.size();
        }

        @Override
        public @Nullable SteadyStretch nextSteady(long index, long leastTurns) {
            return own.nextSteady(index, leastTurns);
        }

        @Override
        public void op(long index, Op op) {
            own.op(index, op);
            // An op that repeats is not watched for races, so its bytes may stay where they are.
            if (op.peer() < fold.ranks() || op.repeats() > 0) {
                return;
            }
            if (op.peer() != peer) {
                peer = op.peer();
                mirror = find();
            }
            mirror.op(index, image);
            if (image.kind() != op.kind()
                    || image.source().bytes() != op.source().bytes()
                    || image.signal() != op.signal()
                    || image.peer() != fold.image(peer)) {
                throw new BrokenSymmetry();
            }
            if (op.kind() == OpKind.GET) {
                op.source().set(image.source());
            } else {
                op.target().set(image.target());
            }
        }

        private Script find() {
            List<Lane> theirs = lanes.computeIfAbsent(fold.mirror(rank, peer), plan::lanes);
            if (place >= theirs.size() || theirs.get(place).script().size() != own.size()) {
                throw new BrokenSymmetry();
            }
            return theirs.get(place).script().cursor();
        }
    }
}
