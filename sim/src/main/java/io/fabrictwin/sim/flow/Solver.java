package io.fabrictwin.sim.flow;

import java.util.Arrays;

/**
 * Max-min fair rates by progressive filling, confined to what a change can reach.
 *
 * <p>The level rises from zero over the links that changed. When it passes a flow's old rate, and that flow's bottleneck
 * has not been touched, the flow keeps its rate and its other links are never looked at. Only a flow that ends up slower
 * or faster draws its other links in, from that level on.
 *
 * <p>All that binds at one level is fixed together, so no rate depends on the order of flows or links: folding relies on
 * that.
 */
final class Solver {
    private static final double UNFIXED = -1;

    /** Rates that differ by less than this share are the same rate, reached by another order of rounding. */
    private static final double NOISE = 1e-12;

    /** The links that were drawn in, and the flows on them that could change. */
    Link[] links = new Link[16];

    int linkCount;
    Flow[] flows = new Flow[16];
    int flowCount;

    /** Links by index, and flows by its complement. */
    private final LevelHeap heap = new LevelHeap();

    private final IntStack batch = new IntStack();

    /** Flows enter the heap only once the level reaches the lowest of them, which it often never does. */
    private final IntStack unlisted = new IntStack();

    /** A flow keeps a rate that is within this share of its new one, and the change spreads no further. */
    private double tolerance = NOISE;

    private double lowestUnlisted;
    private int opened;
    private int unfixed;
    private double level;
    private long visit = 1;

    /** Counts the series of solves that each settle one set of changes. */
    private long series = 1;

    void tolerate(double share) {
        tolerance = share;
    }

    /** Has the next solve, or the rest of this one, look at a link. */
    void drawIn(Link link) {
        link.drawnIn = series;
        if (!link.queued) {
            if (linkCount == links.length) {
                links = Arrays.copyOf(links, 2 * linkCount);
            }
            links[linkCount++] = link;
            link.queued = true;
        }
    }

    /** Any other link is taken to have room. The caller looks at that afterwards, and solves again if it has not. */
    boolean mayBind(Link link) {
        return link.binds > 0 || link.drawnIn == series;
    }

    /** The changes are settled. */
    void forget() {
        series++;
    }

    /** Gives each of {@link #flows} its share and its bottleneck. */
    void solve() {
        level = 0;
        lowestUnlisted = Double.POSITIVE_INFINITY;
        openLinks();
        while (unfixed > 0) {
            if (lowestUnlisted <= heap.lowest()) {
                listFlows();
            }
            fill(heap.lowest());
            openLinks();
        }
    }

    void clear() {
        for (; linkCount > 0; linkCount--) {
            links[linkCount - 1].queued = false;
        }
        flowCount = 0;
        opened = 0;
        heap.clear();
        unlisted.size = 0;
        visit++;
    }

    private void openLinks() {
        for (; opened < linkCount; opened++) {
            Link link = links[opened];
            long spare = Link.WHOLE;
            long weight = 0;
            for (int i = 0; i < link.count; i++) {
                Hop hop = link.hops[i];
                Flow flow = hop.flow;
                if (flow.visit != visit && flow.rate >= level) {
                    include(flow);
                }
                double rate = flow.visit == visit ? flow.share : flow.rate;
                if (rate == UNFIXED) {
                    weight += hop.weight;
                } else {
                    spare -= hop.use(rate);
                }
            }
            link.visit = visit;
            link.spare = spare;
            link.weight = weight;
            if (weight > 0) {
                heap.push(link.level(), opened);
            }
        }
    }

    private void include(Flow flow) {
        if (flowCount == flows.length) {
            flows = Arrays.copyOf(flows, 2 * flowCount);
        }
        flow.visit = visit;
        flow.share = UNFIXED;
        flow.unbound = flow.bottleneck == null;
        flows[flowCount] = flow;
        unfixed++;
        await(flowCount++);
    }

    /** The level at which a flow is next looked at: its old rate, and after that its ceiling. */
    private double mark(Flow flow) {
        return flow.unbound ? flow.ceiling : Math.min(flow.ceiling, flow.rate * (1 + tolerance));
    }

    private void await(int index) {
        unlisted.push(index);
        double mark = mark(flows[index]);
        if (mark < lowestUnlisted) {
            lowestUnlisted = mark;
        }
    }

    private void listFlows() {
        for (; unlisted.size > 0; unlisted.size--) {
            int index = unlisted.items[unlisted.size - 1];
            if (flows[index].share == UNFIXED) {
                heap.push(mark(flows[index]), ~index);
            }
        }
        lowestUnlisted = Double.POSITIVE_INFINITY;
    }

    private void fill(double lowest) {
        takeBatch(lowest);
        if (batch.size > 0 && lowest > level) {
            level = lowest;
        }
        for (int i = 0; i < batch.size; i++) {
            if (batch.items[i] >= 0) {
                Link link = links[batch.items[i]];
                for (int j = 0; j < link.count; j++) {
                    bind(link.hops[j], lowest);
                }
            }
        }
        for (int i = 0; i < batch.size; i++) {
            if (batch.items[i] < 0) {
                reach(~batch.items[i], lowest);
            }
        }
    }

    private void takeBatch(double lowest) {
        batch.size = 0;
        while (heap.lowest() == lowest) {
            int item = heap.pop();
            if (item < 0 ? flows[~item].share != UNFIXED : links[item].weight == 0) {
                continue;
            }
            // A link's level rises as flows are fixed elsewhere; its key catches up only here.
            if (item >= 0 && links[item].level() > lowest) {
                heap.push(links[item].level(), item);
            } else {
                batch.push(item);
            }
        }
    }

    /** Of links that bind equally, the later cause and then the earlier hop is the bottleneck. */
    private void bind(Hop hop, double rate) {
        Flow flow = hop.flow;
        if (flow.visit != visit) {
            return;
        }
        Hop rival = flow.bottleneck;
        if (flow.share == UNFIXED && rate >= flow.ceiling * (1 - NOISE)) {
            // It fills the link exactly, and only rounding has put the link's level first.
            flow.boundAt = UNFIXED;
            flow.bindTo(null);
            fix(flow, flow.ceiling);
        } else if (flow.share == UNFIXED) {
            hop.link.boundRate = rate;
            flow.boundAt = rate;
            flow.bindTo(hop);
            fix(flow, rate);
        } else if (flow.boundAt == rate && rival != null) {
            int order = hop.link.cause.compareTo(rival.link.cause);
            flow.bindTo(order > 0 || (order == 0 && hop.index < rival.index) ? hop : rival);
        }
    }

    /** The level has reached a flow's mark. */
    private void reach(int index, double mark) {
        Flow flow = flows[index];
        Hop bottleneck = flow.bottleneck;
        if (flow.share != UNFIXED) {
            return;
        }
        flow.boundAt = UNFIXED;
        if (flow.unbound || bottleneck == null) {
            flow.bindTo(null);
            fix(flow, mark);
        } else if (bottleneck.link.visit != visit) {
            fix(flow, flow.rate);
        } else {
            flow.unbound = true;
            await(index);
            drawInWay(flow);
        }
    }

    private void fix(Flow flow, double rate) {
        boolean same = Math.abs(rate - flow.rate) <= tolerance * rate;
        flow.share = same ? flow.rate : rate;
        unfixed--;
        for (Hop hop : flow.hops) {
            Link link = hop.link;
            if (link.visit == visit) {
                link.spare -= hop.use(flow.share);
                link.weight -= hop.weight;
            } else if (!same && mayBind(link)) {
                drawIn(link);
            }
        }
    }

    private void drawInWay(Flow flow) {
        for (Hop hop : flow.hops) {
            if (mayBind(hop.link)) {
                drawIn(hop.link);
            }
        }
    }
}
