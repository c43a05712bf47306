package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;

/**
 * The queue pairs over which a lane spreads what it sends through the network: those of each channel, on each of the
 * GPU's NICs. Channels that would only repeat a way through the NIC's pipelines are left to the first few.
 */
final class Stripes {
    /** Below this a stripe costs more to post than it saves. */
    private static final long LEAST_BYTES = 8 * Size.KIB;

    private final Cluster cluster;
    private final PlanBuilder plan;
    private final Transport transport;
    private final int queuePairs;

    /** @param efficiency the key for the share of the NIC that this kind of traffic reaches */
    Stripes(Call call, PlanBuilder plan, Protocol protocol, Key<Double> efficiency) {
        this.cluster = call.cluster();
        this.plan = plan;
        Settings settings = call.settings();
        Transport net = plan.netTransport();
        boolean byLibrary = net.posting() == Posting.PROXY;
        long flush = protocol == Protocol.SIMPLE ? settings.get(CollectiveKeys.FLUSH_LATENCY) : 0;
        transport = byLibrary
                ? with(
                        net,
                        settings.get(CollectiveKeys.NETWORK_LATENCY) + flush,
                        settings.get(efficiency) * call.library().payload(protocol),
                        Rate.UNLIMITED)
                : net;
        queuePairs = switch (net.backend()) {
            case IB_CAST -> settings.find(CollectiveKeys.QPS).orElse(2);
            case GENERIC_IB -> settings.find(CollectiveKeys.QPS).orElse(1);
            default -> 1;
        };
    }

    Backend backend() {
        return transport.backend();
    }

    /** What a put costs the lane that makes it. */
    long enqueueCost() {
        return transport.enqueueCost();
    }

    /** How many of {@code channels} need queue pairs of their own. A hash or a socket treats each one apart. */
    int distinct(int channels) {
        boolean apart = cluster.network().routing() == Network.Routing.HASH || backend() == Backend.SOCKET;
        int pipelines = cluster.nic().pipelines();
        return apart || (channels % pipelines != 0 && channels < 4 * pipelines) ? channels : pipelines;
    }

    /** Over how many queue pairs {@code channels} spread a message. */
    int width(int channels, long bytes) {
        return (int) Math.max(
                1, Math.min((long) distinct(channels) * cluster.nicsPerGpu() * queuePairs, bytes / LEAST_BYTES));
    }

    /**
     * Connects channels, and returns their contexts with those that share least first.
     *
     * @param rate the most that each queue pair may carry
     */
    int[] connect(List<Integer> ids, String way, boolean pointToPoint, Peers peers, double rate) {
        int nics = cluster.nicsPerGpu();
        int connections = ids.size() * nics;
        Transport limited = with(transport, 0, 1, transport.posting() == Posting.PROXY ? rate : Rate.UNLIMITED);
        int[] contexts = new int[connections * queuePairs];
        for (int i = 0; i < connections; i++) {
            int id = ids.get(i / nics);
            String name = "channel " + id + way + (nics > 1 ? " nic " + i % nics : "");
            int first = plan.connect(
                    new Connection(name, Context.Role.NET, id, i % nics, queuePairs, pointToPoint, limited, peers));
            for (int qp = 0; qp < queuePairs; qp++) {
                contexts[qp * connections + i] = first + qp;
            }
        }
        return contexts;
    }

    private static Transport with(Transport base, long moreLatency, double efficiency, double mostRate) {
        return new Transport(
                base.backend(),
                base.posting(),
                base.rules(),
                base.postCost(),
                base.doorbellCost(),
                base.enqueueCost(),
                base.extraLatency() + moreLatency,
                base.ringDepth(),
                base.efficiency() * efficiency,
                Math.min(base.streamRate(), mostRate));
    }
}
