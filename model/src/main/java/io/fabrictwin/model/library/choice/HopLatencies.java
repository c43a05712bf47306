package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.plan.CollectiveOp;

/** What a library assumes of one algorithm, in microseconds under LL, LL128 and Simple. NCCL and RCCL add them up alike. */
record HopLatencies(double[] base, double[] link, double[] pcie, double[] network) {
    /** @param sameOrder whether all rings pass through the GPUs in one order */
    double ring(NodeGraph node, CollectiveOp op, Protocol protocol, HopLatencies tree, boolean sameOrder) {
        int p = protocol.ordinal();
        int steps = TuningModel.steps(op, node.ranks());
        if (op.isRooted()) {
            HopLatencies hops = !sameOrder && protocol == Protocol.SIMPLE ? tree : this;
            return base[p] + (sameOrder ? 1 : steps) * (node.nodes() == 1 ? hops.inside(node, p) : hops.network[p]);
        }
        if (node.nodes() == 1) {
            return base[p] + steps * inside(node, p);
        }
        int crossings = TuningModel.steps(op, node.nodes());
        double hop = Math.max(inside(node, p), node.postCost() * (protocol == Protocol.SIMPLE ? 3 : 1));
        // With one GPU a node nothing hides the network's latency.
        return base[p]
                + (steps - crossings) * hop
                + crossings * (node.gpus() == 1 ? tree : this).across(node, protocol);
    }

    double tree(NodeGraph node, Protocol protocol) {
        int p = protocol.ordinal();
        return base[p] + 2 * ((node.gpus() - 1) * inside(node, p) + node.levels() * across(node, protocol));
    }

    /** Simple waits for the NIC twice, the second time to flush. */
    double across(NodeGraph node, Protocol protocol) {
        return network[protocol.ordinal()] + node.advertisedLatency() * (protocol == Protocol.SIMPLE ? 2 : 1);
    }

    private double inside(NodeGraph node, int protocol) {
        return (node.links() == Interconnect.Kind.PCIE ? pcie : link)[protocol];
    }
}
