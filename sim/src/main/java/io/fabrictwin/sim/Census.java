package io.fabrictwin.sim;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.fold.NodeFold;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;

/**
 * The lanes to simulate, counted first, so that a plan that would take hours is refused at once.
 *
 * @param lanes of each simulated rank; cut short once past a limit
 */
record Census(NodeFold fold, int passes, List<List<Lane>> lanes, double ops, long laneCount) {
    /** A few minutes' work. */
    static final long MOST_OPS = 1_000_000_000;

    static final long MOST_LANES = 1 << 21;

    private static final int SAMPLES = 1009;

    static Census of(Plan plan, NodeFold fold, int passes) {
        List<List<Lane>> lanes = new ArrayList<>();
        double ops = 0;
        long count = 0;
        while (lanes.size() < fold.ranks() && ops <= MOST_OPS && count <= MOST_LANES) {
            List<Lane> own = plan.lanes(lanes.size());
            lanes.add(own);
            count += own.size();
            for (Lane lane : own) {
                ops += (double) lane.script().size() * passes;
            }
        }
        return new Census(fold, passes, lanes, ops, count);
    }

    boolean fits() {
        return ops <= MOST_OPS && laneCount <= MOST_LANES;
    }

    Census orRefuse() {
        if (fits()) {
            return this;
        }
        double scale = (double) fold.ranks() / lanes.size();
        String size = ops > MOST_OPS
                ? "about " + Numbers.plain(transfers() * scale / 1e6, 2) + " million transfers among "
                        + Numbers.plain(ops * scale / 1e6, 2) + " million ops, past the simulator's limit of "
                        + Numbers.grouped(MOST_OPS / 1_000_000) + " million ops"
                : "about " + Numbers.plain(laneCount * scale, 2) + " lanes, past the simulator's limit of "
                        + Numbers.grouped(MOST_LANES);
        String folding = fold.copies() > 1
                ? ", even with its nodes folded"
                : fold.obstacle().isEmpty() ? "" : ". Its nodes were not folded because " + fold.obstacle();
        throw new BadInputException("the plan has " + size + folding + ". Use fewer nodes, channels, rounds or bytes"
                + (fold.obstacle().isEmpty() ? "" : ", or let it fold"));
    }

    /** Estimated from a sample of the counted lanes' ops. */
    private double transfers() {
        Op op = new Op();
        double transfers = 0;
        SplittableRandom random = new SplittableRandom(0);
        List<Lane> all = lanes.stream()
                .flatMap(List::stream)
                .filter(lane -> lane.script().size() > 0)
                .toList();
        for (int i = 0; i < SAMPLES; i++) {
            Script script = all.get(random.nextInt(all.size())).script();
            script.op(random.nextLong(script.size()), op);
            transfers += op.source().isEmpty() && op.target().isEmpty() && op.kind() != OpKind.PUT ? 0 : script.size();
        }
        return transfers / SAMPLES * all.size() * passes;
    }
}
