package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.NetChannel;
import io.fabrictwin.model.units.Time;

/**
 * The rounds of an even all-to-all that cross the network, described for a reader that does not lower them slice by slice.
 * They run in batches, each of as many rounds as the channels hold at once.
 */
public final class NetworkRounds {
    private final Messages messages;
    private final int first;
    private final int end;
    private final long bytes;

    NetworkRounds(Messages messages, int first, int end, long bytes) {
        this.messages = messages;
        this.first = first;
        this.end = end;
        this.bytes = bytes;
    }

    /** The first round that leaves the node, which is also the number of a node's members. */
    public int first() {
        return first;
    }

    public int end() {
        return end;
    }

    /** Of one message. */
    public long bytes() {
        return bytes;
    }

    public int parts() {
        return messages.parts(bytes);
    }

    /** The block that sends the first part of a round's message. */
    public BlockId block(int round) {
        return messages.links.block(P2pLinks.Role.SEND, round, 0, false);
    }

    public int roundsABatch() {
        return Math.max(1, messages.links.atOnce / messages.parts);
    }

    /** Of one part. */
    public Geometry geometry() {
        return messages.geometry(messages.part(bytes, 0), true);
    }

    public long slices() {
        return messages.mostSlices(bytes);
    }

    /** The connection of one part. Those of a round are the same again {@link #period} rounds later. */
    public NetChannel channel(int round, int part) {
        return messages.links.edge(round, part, 0, 0).net();
    }

    public int period() {
        return messages.links.channels;
    }

    /** PXN: whether each message first goes to the GPU on its receiver's rail. */
    public boolean isRelayed() {
        return messages.links.relays != null;
    }

    /** The picoseconds that a block spends on each slice apart from moving it. */
    public long hopCost() {
        return messages.networkStep;
    }

    /** The picoseconds in which a sending block moves one slice of this round. */
    public double sendPass(int round) {
        double rate = messages.networkRate * messages.links.threads(round, 0);
        return (double) messages.part(bytes, 0) / slices() / rate * Time.SECOND;
    }

    public double receivePass(int round) {
        return sendPass(round) * messages.lastPass;
    }
}
