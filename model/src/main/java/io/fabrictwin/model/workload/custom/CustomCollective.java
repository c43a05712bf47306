package io.fabrictwin.model.workload.custom;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** AITER's collectives inside one node: kernels whose blocks meet at flag barriers and read their peers' memory. */
public final class CustomCollective implements Workload {
    private static final Column<String> ALGORITHM = Column.text("algorithm");
    private static final Column<Long> BLOCKS = Column.count("blocks");
    private static final Column<Long> REUSED_INPUTS = Column.count("reused_inputs");

    @Override
    public String kind() {
        return "custom-collective";
    }

    @Override
    public List<Key<?>> keys() {
        return Stream.of(Shape.KEYS, Caller.KEYS, List.<Key<?>>of(InputGuard.KEY), KernelCosts.KEYS)
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Shape shape = Shape.from(settings, plan.cluster());
        InputGuard guard = settings.get(InputGuard.KEY);
        Caller caller = new Caller(settings, guard == InputGuard.HOLD_INPUTS && shape.oneStage());
        KernelCosts costs = KernelCosts.from(settings, plan.cluster().gpu(), shape, caller);
        IpcCommunicator memory = new IpcCommunicator(plan, shape, caller);
        int job = plan.job(Job.of(shape.ranks(), shape.bytes())
                .withBusFactor(shape.operation().busFactor(shape.ranks()))
                .withOperations(caller.callsPerRound())
                .with(ALGORITHM, shape.oneStage() ? "one-stage" : "two-stage")
                .with(BLOCKS, (long) shape.blocks())
                .with(REUSED_INPUTS, caller.reusedInputs()));
        plan.lanes(rank -> IntStream.range(0, shape.blocks())
                .mapToObj(block -> Lane.of(
                                "block " + block,
                                job,
                                new Block(shape, caller, costs, memory, rank, block)
                                        .script(guard == InputGuard.END_SYNC))
                        .limitedTo(costs.blockRate()))
                .toList());
        if (!shape.oneStage()) {
            plan.note(
                    "policy.input_guard does not apply to two-stage kernels: their middle barrier protects the input.");
        }
        if (shape.ranks() > Shape.SHIPPED_RANKS) {
            plan.note("AITER has kernels for up to " + Shape.SHIPPED_RANKS
                    + " ranks; this is their protocol on a larger node.");
        }
        if (caller.rounds() == 1) {
            plan.note("One round cannot show a race between rounds; give workload.rounds 3 or more to test a guard.");
        }
    }
}
