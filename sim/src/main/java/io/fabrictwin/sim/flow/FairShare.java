package io.fabrictwin.sim.flow;

import io.fabrictwin.sim.event.Clock;
import java.util.Arrays;

/**
 * Shares links max-min fairly among flows. A flow that meets no contended link runs at its ceiling without a solve. Any
 * other change re-solves only its own {@link Component}, once for all the changes of an instant.
 */
public final class FairShare {
    final Clock clock;

    private final Component component = new Component();
    private Link[] dirty = new Link[16];
    private int dirtyCount;
    private long visit;

    public FairShare(Clock clock) {
        this.clock = clock;
    }

    void add(Flow flow) {
        boolean contended = false;
        for (int hop = 0; hop < flow.links.length; hop++) {
            Link link = flow.links[hop];
            link.add(flow, hop);
            if (link.isContended()) {
                mark(link);
                contended = true;
            }
        }
        if (!contended) {
            flow.runAt(flow.ceiling, flow.ceilingCause(), clock.now());
            clock.at(flow.finish, flow);
        }
    }

    void remove(Flow flow) {
        for (int hop = 0; hop < flow.links.length; hop++) {
            Link link = flow.links[hop];
            if (link.isContended()) {
                mark(link);
            }
            link.remove(flow, hop);
        }
    }

    private void mark(Link link) {
        if (!link.dirty) {
            if (dirtyCount == dirty.length) {
                dirty = Arrays.copyOf(dirty, 2 * dirtyCount);
            }
            dirty[dirtyCount++] = link;
            link.dirty = true;
        }
    }

    /** Brings every rate up to date. */
    public void settle() {
        visit++;
        for (; dirtyCount > 0; dirtyCount--) {
            Link link = dirty[dirtyCount - 1];
            link.dirty = false;
            for (int i = 0; i < link.count; i++) {
                if (link.flows[i].visit != visit) {
                    component.solve(link.flows[i], visit);
                    apply();
                }
            }
        }
    }

    /** Only the first flows to finish get a timer: their end solves the rest again. */
    private void apply() {
        long now = clock.now();
        long first = Long.MAX_VALUE;
        for (int i = 0; i < component.size; i++) {
            Flow flow = component.flows[i];
            if (flow.runAt(flow.share, flow.shareCause, now)) {
                clock.cancel(flow);
            }
            first = Math.min(first, flow.finish);
        }
        for (int i = 0; i < component.size; i++) {
            Flow flow = component.flows[i];
            if (flow.finish == first && !flow.isPending()) {
                clock.at(first, flow);
            }
        }
    }
}
