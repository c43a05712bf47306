package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeProtocol;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import java.util.List;
import java.util.function.LongFunction;

/**
 * One direction of a protocol that moves tokens with puts and stores: a kernel of several blocks. It serves every group
 * of consecutive ranks in the cluster alike. All of a rank's blocks must end one call before any starts the next.
 */
public interface TokenExchange {
    /** The GIN contexts that dispatch and combine share. The first {@code count} carry tokens, and any others credits. */
    record MoeContexts(int first, int count) {
        /** None where the group stays inside a node. */
        public static MoeContexts connect(Settings settings, PlanBuilder plan, MoeShape shape) {
            if (shape.nodes() == 1) {
                return new MoeContexts(0, 0);
            }
            Transport transport = plan.ginTransport();
            int count = settings.get(MoeKeys.CONTEXTS);
            boolean credits = settings.get(MoeKeys.PROTOCOL) == MoeProtocol.PER_NODE;
            return new MoeContexts(plan.ginContexts(credits ? 2 * count : count, transport), count);
        }
    }

    static TokenExchange of(
            Settings settings, PlanBuilder plan, TokenCounts counts, MoeContexts contexts, Direction direction) {
        MoeProtocol protocol = settings.get(MoeKeys.PROTOCOL);
        assert protocol != MoeProtocol.ALL_TO_ALL;
        return protocol == MoeProtocol.PER_NODE && counts.shape().nodes() > 1
                ? new ForwardedExchange(settings, plan, counts, contexts, direction)
                : new DirectExchange(settings, plan, counts, contexts, direction);
    }

    /** The blocks' names, the same in both directions. */
    List<String> blocks();

    /** A block's ops in each call, from call 0. They are equally many in every call. */
    LongFunction<Script> block(int rank, int block);

    /** What one block does with the tokens that have arrived, once all blocks have ended the call. */
    Script unpack(int rank, long call);

    /** The buffer that the tokens leave from. */
    int source();

    /** The picoseconds that pass before a call's first op. */
    long fixedCost();
}
