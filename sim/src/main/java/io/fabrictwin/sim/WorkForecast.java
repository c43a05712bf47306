package io.fabrictwin.sim;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.fold.NodeFold;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;

/**
 * What simulating a plan will take, told before it starts.
 *
 * @param shortage the finding of a plan that no GPU's memory can hold, which is answered at once
 * @param seconds on one core of a server, good to a factor of about three
 * @param causes the settings that make it longer than the plan's size alone would
 */
public record WorkForecast(Optional<Finding> shortage, double seconds, List<String> causes) {
    private static final double SECONDS_AN_OP = 2.5e-7;

    /** With jitter or hashing, no two events share an instant. */
    private static final double OUT_OF_STEP = 2;

    static WorkForecast ofShortage(Finding shortage) {
        return new WorkForecast(Optional.of(shortage), 0, List.of());
    }

    /** @param work in ops, of all passes of one replication */
    static WorkForecast of(Plan plan, NodeFold fold, double work) {
        List<String> causes = new ArrayList<>();
        causes.add("it has " + Numbers.grouped(plan.ranks()) + " ranks (cluster.nodes)");
        if (!fold.obstacle().isEmpty()) {
            causes.add("its nodes do not fold because " + fold.obstacle());
        }
        int replications = plan.noise().replications();
        if (replications > 1) {
            causes.add("it runs on " + replications + " seeds (replications)");
        }
        boolean outOfStep =
                plan.noise().jitter() > 0 || plan.fabric().asymmetry().isPresent();
        return new WorkForecast(
                Optional.empty(), work * SECONDS_AN_OP * replications * (outOfStep ? OUT_OF_STEP : 1), causes);
    }
}
