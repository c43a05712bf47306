package io.fabrictwin.sim.flow;

import java.util.Arrays;

/**
 * The flows that are joined by contended links, and their max-min fair rates by progressive filling.
 *
 * <p>All that binds at one level is fixed together, and sums are integers. A rate therefore depends on the set of flows
 * alone, to the last bit, and not on their order: folding relies on that.
 */
final class Component {
    private static final double UNFIXED = -1;

    Flow[] flows = new Flow[16];
    int size;

    private final LevelHeap heap = new LevelHeap();
    private Link[] links = new Link[16];
    private int linkCount;
    private Link[] touched = new Link[16];
    private int touchedCount;
    /** Links by index and flows by its complement, as in the heap. */
    private int[] binding = new int[16];

    private double lowestCeiling;
    private int unfixed;

    /** Finds the seed's component, marking it with {@code visit}, and gives each flow its share. */
    void solve(Flow seed, long visit) {
        gather(seed, visit);
        heap.clear();
        for (int i = 0; i < linkCount; i++) {
            heap.push(level(links[i]), i);
        }
        unfixed = size;
        while (unfixed > 0) {
            if (lowestCeiling <= heap.lowest()) {
                listCeilings();
            }
            fill(heap.lowest());
        }
    }

    private void gather(Flow seed, long visit) {
        size = 0;
        linkCount = 0;
        lowestCeiling = Double.POSITIVE_INFINITY;
        include(seed, visit);
        for (int i = 0; i < size; i++) {
            Flow flow = flows[i];
            for (Link link : flow.links) {
                if (link.isContended() && link.visit != visit) {
                    include(link, visit);
                }
            }
        }
    }

    private void include(Flow flow, long visit) {
        if (size == flows.length) {
            flows = Arrays.copyOf(flows, 2 * size);
        }
        flows[size++] = flow;
        flow.visit = visit;
        flow.share = UNFIXED;
        if (flow.ceiling < lowestCeiling) {
            lowestCeiling = flow.ceiling;
        }
    }

    private void include(Link link, long visit) {
        if (linkCount == links.length) {
            links = Arrays.copyOf(links, 2 * linkCount);
            touched = Arrays.copyOf(touched, 2 * linkCount);
        }
        links[linkCount++] = link;
        link.visit = visit;
        link.spare = link.rate;
        link.fixedWeight = 0;
        long weight = 0;
        for (int i = 0; i < link.count; i++) {
            Flow flow = link.flows[i];
            weight += flow.weights[link.hops[i]];
            if (flow.visit != visit) {
                include(flow, visit);
            }
        }
        link.weight = weight;
    }

    private static double level(Link link) {
        return link.spare * Flow.UNIT / link.weight;
    }

    /** Ceilings enter the heap only once the level reaches them, which under heavy sharing it never does. */
    private void listCeilings() {
        for (int i = 0; i < size; i++) {
            if (flows[i].share == UNFIXED) {
                heap.push(flows[i].ceiling, ~i);
            }
        }
        lowestCeiling = Double.POSITIVE_INFINITY;
    }

    private void fill(double level) {
        int count = 0;
        while (heap.lowest() == level) {
            int item = heap.pop();
            if (item >= 0 && links[item].weight == 0) {
                continue;
            }
            // A link's level rises as flows are fixed elsewhere; its key catches up only here.
            if (item >= 0 && level(links[item]) > level) {
                heap.push(level(links[item]), item);
            } else {
                if (count == binding.length) {
                    binding = Arrays.copyOf(binding, 2 * count);
                }
                binding[count++] = item;
            }
        }
        for (int i = 0; i < count; i++) {
            if (binding[i] < 0) {
                Flow flow = flows[~binding[i]];
                fix(flow, level, flow.ceilingCause());
            } else {
                Link link = links[binding[i]];
                for (int j = 0; j < link.count; j++) {
                    fix(link.flows[j], level, link.cause);
                }
            }
        }
        for (; touchedCount > 0; touchedCount--) {
            Link link = touched[touchedCount - 1];
            link.spare -= level * link.fixedWeight / Flow.UNIT;
            link.weight -= link.fixedWeight;
            link.fixedWeight = 0;
        }
    }

    private void fix(Flow flow, double level, Cause cause) {
        if (flow.share != UNFIXED) {
            if (flow.share == level && cause.compareTo(flow.shareCause) > 0) {
                flow.shareCause = cause;
            }
            return;
        }
        flow.share = level;
        flow.shareCause = cause;
        unfixed--;
        for (int hop = 0; hop < flow.links.length; hop++) {
            Link link = flow.links[hop];
            if (link.isContended()) {
                if (link.fixedWeight == 0) {
                    touched[touchedCount++] = link;
                }
                link.fixedWeight += flow.weights[hop];
            }
        }
    }
}
