package io.fabrictwin.model.workload.stream;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;

/**
 * One message there and one back, as latency tests send them. The time is half the round trip; for a read, which is a
 * round trip by itself, all of it.
 */
public final class PingPong implements Workload {
    public static final String KIND = "ping-pong";

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public List<Key<?>> keys() {
        return Pair.KEYS;
    }

    @Override
    public List<String> ignores() {
        return Pair.IGNORES;
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Pair pair = Pair.of(settings, plan.cluster());
        long bytes = settings.get(WorkloadKeys.BYTES);
        int rounds = settings.get(WorkloadKeys.ROUNDS);
        int job = plan.job(pair.job(bytes).withOperations(pair.reads() ? 1 : 2));
        int context = pair.connect(plan, 1);
        int source = pair.buffer(settings, plan, "source", bytes);
        int target = pair.buffer(settings, plan, "target", bytes);
        int arrived = plan.flag(pair.reads() ? "counter arrived" : "signal arrived");
        plan.lanes(rank -> {
            if (pair.reads() ? rank != 0 : !pair.includes(rank)) {
                return List.of();
            }
            int sendsAt = rank == 0 ? 0 : 1;
            Script exchanges = Script.loop(rounds, 3, (round, step, op) -> {
                if (step == 2) {
                    op.round();
                } else if (step != sendsAt) {
                    op.await(arrived, round + 1);
                } else if (pair.reads()) {
                    pair.message(op, rank, context, source, target, 0, bytes).counter(arrived);
                } else {
                    pair.message(op, rank, context, source, target, 0, bytes).signal(arrived);
                }
            });
            return List.of(Lane.of("thread", job, Script.sequence(exchanges, Script.of(op -> op.flush(context)))));
        });
    }
}
