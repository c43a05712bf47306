package io.fabrictwin.model.policy;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.plan.Wiring;
import java.util.List;

/**
 * Adds the contexts that a library gets without connecting anything more, and that so move no driver's cursor.
 *
 * @param sources by the plan's index of each context
 * @param connected knows the connected contexts, numbered among themselves
 */
public record DerivedWiring(Cluster cluster, List<Context> contexts, List<Source> sources, Wiring connected)
        implements Wiring {
    public enum Use {
        FORWARD,
        REPLY,
        LOOPBACK
    }

    /** @param context its number among the connected ones */
    public record Source(int context, Use use) {}

    @Override
    public QueuePair queuePair(int rank, int context, int peer) {
        Source source = sources.get(context);
        return switch (source.use()) {
            case FORWARD -> connected.queuePair(rank, source.context(), peer);
            case REPLY -> {
                QueuePair forward = connected.queuePair(peer, source.context(), rank);
                yield new QueuePair(/* sender= */ forward.receiver(), /* receiver= */ forward.sender());
            }
            case LOOPBACK -> {
                QueuePair.End end = new QueuePair.End(
                        cluster.nicOf(rank, contexts.get(context).nicSlot()), 0, 0, false);
                yield new QueuePair(end, end);
            }
        };
    }
}
