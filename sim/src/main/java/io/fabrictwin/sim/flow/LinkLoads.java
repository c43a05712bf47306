package io.fabrictwin.sim.flow;

import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** What a set of transfers asks of each link, in the order in which the links were first met. */
public final class LinkLoads {
    private final Map<Link, Load> loads = new LinkedHashMap<>();
    private final Set<Flow> flows = new HashSet<>();

    /** One link's part. */
    public static final class Load {
        public final Link link;
        private double weight;
        private double use;

        private Load(Link link) {
            this.link = link;
        }

        /** The sum of the weights of the flows that cross the link. */
        public double weight() {
            return weight;
        }

        /** What one flow of that weight would have to carry, to use the link as much. */
        public double bytes() {
            return use / weight;
        }
    }

    /** Adds a transfer of a flow, weighed as its last one was. */
    public void add(Flow flow, double bytes) {
        if (bytes == 0) {
            return;
        }
        boolean unseen = flows.add(flow);
        for (Hop hop : flow.hops) {
            Load load = loads.computeIfAbsent(hop.link, Load::new);
            double weight = (double) hop.weight / Flow.UNIT;
            load.weight += unseen ? weight : 0;
            load.use += weight * bytes;
        }
    }

    public List<Load> all() {
        return List.copyOf(loads.values());
    }
}
