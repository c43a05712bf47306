package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;

/** The chosen channels as the algorithms need them: their rates, their cost a slice, and their links. */
final class Channels {
    private final Call call;
    private final PlanBuilder plan;
    private final Optional<Stripes> stripes;
    private final long stepCost;
    private final boolean cutsThrough;
    private final double rate;
    private final double networkRate;

    Channels(Call call, Choice choice, Rings rings, PlanBuilder plan) {
        this.call = call;
        this.plan = plan;
        stripes = call.spansNodes()
                ? Optional.of(new Stripes(call, plan, choice.protocol(), CollectiveKeys.NETWORK_EFFICIENCY))
                : Optional.empty();
        boolean roundRing =
                choice.algorithm() == Algorithm.RING && !call.operation().isRooted();
        stepCost = call.settings()
                .get(
                        roundRing
                                ? choice.protocol().stepCost()
                                : choice.protocol().hopCost());
        cutsThrough = choice.protocol() != Protocol.SIMPLE;
        double own = choice.algorithm().usesSwitch()
                ? Rate.UNLIMITED
                : call.settings().get(choice.protocol().channelRate()) * (roundRing ? sending(call) : 1);
        // Ops move payload only, so the room that LL's flags take on the wire becomes a limit on the rate.
        double payload = call.library().payload(choice.protocol());
        int used = Math.min(rings.count(), choice.channels());
        rate = payload < 1 ? Math.min(own, payload * rings.linkRate(used) / choice.channels()) : own;
        networkRate = payload < 1 ? Math.min(own, payload * used * call.nicRate() / choice.channels()) : own;
    }

    /** The share of a channel's time that goes to steps that send. A ring ends with a pass that only receives. */
    private static double sending(Call call) {
        double steps = call.operation().busFactor(call.ranks()) * call.ranks();
        return steps / (steps + call.settings().get(CollectiveKeys.LAST_PASS));
    }

    Optional<Backend> backend() {
        return stripes.map(Stripes::backend);
    }

    long stepCost() {
        return stepCost;
    }

    /** Adds a chain's or a tree's cost a slice. Where slices cut through, it delays the stream only once. */
    void payStep(Loop loop, Cut cut) {
        if (stepCost == 0) {
            return;
        }
        loop.add((turn, op) -> {
            if (cutsThrough && turn > 0) {
                op.skip();
            } else {
                op.overhead(stepCost * cut.weight(turn));
            }
        });
    }

    /** The most that a bundle's lane moves inside a node. */
    double rate(Bundle bundle) {
        return rate * bundle.channels();
    }

    /**
     * @param way what tells this link from the bundle's others: " up"
     * @param to the ranks that each rank sends to; {@code from} has those that it receives from
     */
    Link link(Bundle bundle, String way, Cut cut, int inlets, IntFunction<int[]> to, IntFunction<int[]> from) {
        int[] contexts = stripes.map(network -> {
                    int width = network.width(
                            bundle.channels(), cut.chunk(bundle.part().bytes()));
                    List<Integer> ids = bundle.ids().subList(0, network.distinct(bundle.channels()));
                    Peers peers = Peers.of(inOtherNodes(to), inOtherNodes(from));
                    double each = networkRate * bundle.channels() / width;
                    return Arrays.copyOf(network.connect(ids, way, false, peers, each), width);
                })
                .orElse(new int[0]);
        int flags = Math.max(1, contexts.length) * inlets;
        String name = "slices of " + bundle.name() + way;
        int firstFlag = plan.flags(flags, i -> flags > 1 ? name + " #" + i : name);
        StandIn standIn = cut instanceof Cut.Streamed ? StandIn.of(plan, name, 1 + flags) : StandIn.NONE;
        return new Link(
                call.cluster(),
                cut,
                contexts,
                firstFlag,
                standIn,
                stripes.map(Stripes::enqueueCost).orElse(0L));
    }

    private IntFunction<int[]> inOtherNodes(IntFunction<int[]> peers) {
        Cluster cluster = call.cluster();
        return rank -> Arrays.stream(peers.apply(rank))
                .filter(peer -> peer != Op.NONE && !cluster.sameNode(rank, peer))
                .toArray();
    }
}
