package io.fabrictwin.sim.flow;

import io.fabrictwin.model.units.Time;
import java.util.Arrays;

/**
 * Lets the channels of a bundle drift apart on their links. The flow is that of the last of them, and the others have gone
 * ahead: all of them where their posts alone keep them apart, and about half where a message lasts much longer than a post.
 *
 * <p>The bytes that have gone ahead are charged to the links' idle time since the flow's last start. So a full link gives no
 * head start, and no link carries more than its rate.
 */
public final class HeadStart {
    private final Flow flow;
    private final int members;
    private final int[] membersByHop;
    private final long spacing;

    /** Each link's idle time in all, as the flow last started. */
    private final double[] idleBefore;

    /** @param spacing the picoseconds between two members' posts */
    public HeadStart(Flow flow, int members, int[] membersByHop, long spacing) {
        this.flow = flow;
        this.members = members;
        this.membersByHop = membersByHop;
        this.spacing = spacing;
        idleBefore = new double[membersByHop.length];
        Arrays.fill(idleBefore, Double.POSITIVE_INFINITY);
    }

    /**
     * As {@link Flow#start}, with the bytes that have not gone ahead. They take no less time than one member would alone.
     *
     * @param limit one member's most bytes a second
     */
    public boolean start(double bytes, double limit, long now) {
        double alone = bytes / limit * Time.SECOND;
        double together = 0;
        for (Hop hop : flow.hops) {
            together = Math.max(together, hop.time(bytes));
            alone = Math.max(alone, hop.time(bytes) / membersByHop[hop.index]);
        }
        double ahead = (members - 1.0) / members * Math.min(1, 0.5 + spacing * members / together);
        for (Hop hop : flow.hops) {
            double idle = now - hop.link.busyTime(now);
            ahead = Math.min(ahead, Math.max(0, idle - idleBefore[hop.index]) / hop.time(bytes));
            idleBefore[hop.index] = idle;
        }
        for (Hop hop : flow.hops) {
            hop.link.count(hop, ahead * bytes);
            idleBefore[hop.index] -= ahead * hop.time(bytes);
        }
        double left = (1 - ahead) * bytes;
        flow.limit(ahead > 0 ? left / alone * Time.SECOND : limit);
        return flow.start(left);
    }
}
