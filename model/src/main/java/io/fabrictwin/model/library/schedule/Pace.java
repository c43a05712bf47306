package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Choice;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.library.topology.NodeOrders;

/**
 * What a channel's threads cost under a call's protocol.
 *
 * @param rate the most bytes a second of a pass that sends
 * @param lastPass the time of a pass that only receives, as a share of that
 * @param hopCost picoseconds that a stage of a pipeline adds before its first slice
 */
record Pace(double rate, double lastPass, Primitive.StepCost stepCost, long hopCost) {
    static Pace ofRing(CallRequest request, Choice choice, int slicesPerChunk) {
        return of(
                request,
                choice,
                new Primitive.StepCost(request.settings().get(choice.protocol().stepCost()), slicesPerChunk, true),
                0);
    }

    /** Of a tree or a chain. */
    static Pace ofPipeline(CallRequest request, Choice choice) {
        long cost = request.settings().get(choice.protocol().hopCost());
        return of(request, choice, inPipeline(choice.protocol(), cost), cost);
    }

    /** Under LL and LL128 the threads are already polling, so later slices pay nothing. */
    static Primitive.StepCost inPipeline(Protocol protocol, long hopCost) {
        return new Primitive.StepCost(protocol == Protocol.SIMPLE ? hopCost : 0, 1, false);
    }

    private static Pace of(CallRequest request, Choice choice, Primitive.StepCost stepCost, long hopCost) {
        double rate = request.settings().get(choice.protocol().channelRate());
        double payload = request.library().payload(choice.protocol());
        if (payload < 1) {
            // Ops move payload only, so the room that LL's flags take on a GPU's links becomes a limit on the rate.
            NodeOrders orders = request.shape().orders();
            rate = Math.min(
                    rate, payload * orders.linkRate(Math.min(orders.count(), choice.channels())) / choice.channels());
        }
        return new Pace(rate, request.settings().get(LibraryKeys.LAST_PASS), stepCost, hopCost);
    }

    /** For a share of the channel's threads. */
    Pace share(double threads) {
        return new Pace(rate * threads, lastPass, stepCost, hopCost);
    }

    /** With the time of a last pass shared among so many that send. */
    Pace withLastPassSpread(int steps) {
        return new Pace(rate * steps / (steps + lastPass), 0, stepCost, hopCost);
    }

    double rate(Outlet[] outlets) {
        return outlets.length > 0 ? rate : lastPass == 0 ? Primitive.UNTIMED : rate / lastPass;
    }
}
