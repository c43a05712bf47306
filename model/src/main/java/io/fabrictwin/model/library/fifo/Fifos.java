package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.Arrays;
import java.util.Objects;
import java.util.function.IntPredicate;
import org.jspecify.annotations.Nullable;

/**
 * The slots and flags of alike connections, such as all those up a communicator's trees under one protocol. Each channel
 * has room for the most connections that any rank has on it, under the same numbers on every rank.
 */
public final class Fifos {
    private final PlanBuilder plan;
    private final String name;
    private final int fanIn;
    private final int fanOut;
    private final int queuePairs;
    private final boolean flushes;
    private final long interval;
    private final Slots recvSlots;
    private final @Nullable Slots sendSlots;
    private final int flushBuffer;
    private int[] firstFlags = {};

    /**
     * What the connections of a communicator have in common.
     *
     * @param credits whether slots are used again within a call
     * @param reused whether a connection may carry more than one call
     */
    public record Owner(PlanBuilder plan, Memory memory, IntPredicate members, boolean credits, boolean reused) {
        public Slots slots(String name) {
            return new Slots(plan, name, memory, members, reused && !credits);
        }
    }

    /** @param net null where no connection leaves its domain */
    public Fifos(Owner owner, String name, int fanIn, int fanOut, @Nullable NetTransport net) {
        plan = owner.plan();
        this.name = name;
        this.fanIn = fanIn;
        this.fanOut = fanOut;
        queuePairs = net == null ? 0 : net.queuePairs();
        flushes = net != null && net.flushes();
        interval = net == null ? 0 : net.interval();
        recvSlots = owner.slots("slots of " + name);
        sendSlots = net != null && owner.credits() ? owner.slots("send slots of " + name) : null;
        flushBuffer = flushes
                ? plan.buffer(new Buffer(
                        "flush of " + name,
                        Memory.HOST,
                        rank -> owner.members().test(rank) ? (long) firstFlags.length * fanIn * NetFifo.FLUSH_BYTES : 0,
                        false))
                : Op.NONE;
    }

    /** Makes room for a call of at most so many slices on each connection. */
    public void reserve(int channels, Geometry geometry, long slices) {
        int before = firstFlags.length;
        firstFlags = Arrays.copyOf(firstFlags, Math.max(before, channels));
        for (int channel = before; channel < channels; channel++) {
            String of = " of " + name + " channel " + channel;
            firstFlags[channel] = plan.flags(fanIn * inletFlags() + fanOut * outletFlags(), i -> flagName(i, of));
        }
        recvSlots.reserve((long) channels * fanIn, geometry, slices);
        if (sendSlots != null) {
            sendSlots.reserve((long) channels * fanOut, geometry, slices);
        }
    }

    private String flagName(int index, String of) {
        boolean receives = index < fanIn * inletFlags();
        int within = receives ? index : index - fanIn * inletFlags();
        int each = receives ? inletFlags() : outletFlags();
        int role = within % each;
        String peer = (receives ? fanIn : fanOut) > 1 ? " peer " + within / each : "";
        if (receives ? flushes && role == each - 1 : role == 0) {
            return (receives ? "flushes" : "head") + of + peer;
        }
        String queuePair = queuePairs > 1 ? " qp " + (receives ? role : role - 1) : "";
        return (receives ? "tail" : "completions") + of + peer + queuePair;
    }

    private int inletFlags() {
        return Math.max(1, queuePairs) + (flushes ? 1 : 0);
    }

    private int outletFlags() {
        return 1 + queuePairs;
    }

    /**
     * One connection of a channel.
     *
     * @param inlet its place among those of the receiver, and {@code outlet} among those of the sender
     */
    public record Edge(int channel, int sender, int outlet, int receiver, int inlet, NetChannel net) {}

    /** The receiver's end, for a call of so many slices. */
    public Inlet inlet(Edge edge, Counters counters, Geometry geometry, long slices) {
        int received = edge.channel() * fanIn + edge.inlet();
        Counters.Position start = counters.advance(tail(received), geometry, slices);
        int sent = edge.channel() * fanOut + edge.outlet();
        FifoEnd end = new FifoEnd(this, edge.receiver(), edge.sender(), received, sent, geometry, start, slices);
        return isLocal(edge)
                ? new LocalFifo.Receiver(end)
                : new NetFifo.Receiver(end, edge.net(), flushes, geometry.hasCredits());
    }

    /** The sender's end, for a call of so many slices. */
    public Outlet outlet(Edge edge, Counters counters, Geometry geometry, long slices) {
        int sent = edge.channel() * fanOut + edge.outlet();
        Counters.Position start = counters.advance(head(sent), geometry, slices);
        int received = edge.channel() * fanIn + edge.inlet();
        FifoEnd end = new FifoEnd(this, edge.sender(), edge.receiver(), received, sent, geometry, start, slices);
        return isLocal(edge) ? new LocalFifo.Sender(end) : new NetFifo.Sender(end, edge.net());
    }

    private boolean isLocal(Edge edge) {
        return plan.cluster().canLoadStore(edge.sender(), edge.receiver());
    }

    /** After how many slices the connections' writes are back at the same queue pair. */
    public int period(Geometry geometry) {
        int slices = 1;
        while (queuePairs > 0 && slices * geometry.stripes() % queuePairs != 0) {
            slices++;
        }
        return slices;
    }

    /** The first of a tail for each queue pair. */
    int tail(int received) {
        return fanIn == 1 ? firstFlags[received] : firstFlags[received / fanIn] + received % fanIn * inletFlags();
    }

    int flushed(int received) {
        return tail(received) + queuePairs;
    }

    /** A count of completions for each queue pair follows it. */
    int head(int sent) {
        return fanIn * inletFlags()
                + (fanOut == 1 ? firstFlags[sent] : firstFlags[sent / fanOut] + sent % fanOut * outletFlags());
    }

    /** The most bytes a second of a write of this size. */
    double writeRate(long bytes) {
        return interval == 0 ? Rate.UNLIMITED : (double) bytes * Time.SECOND / interval;
    }

    Slots recvSlots() {
        return recvSlots;
    }

    Slots sendSlots() {
        return Objects.requireNonNull(sendSlots);
    }

    int flushBuffer() {
        return flushBuffer;
    }
}
