package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.NetChannel;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.IntUnaryOperator;

/** A communicator's channels under one algorithm and protocol. It grows to fit the calls that are declared. */
public final class ChannelSet {
    private final String prefix;
    private final IntUnaryOperator ways;
    private final NavigableSet<Integer> counts = new TreeSet<>();
    private final List<List<Integer>> contexts = new ArrayList<>();

    /** @param prefix of its lanes' names */
    ChannelSet(String prefix, IntUnaryOperator ways) {
        this.prefix = prefix;
        this.ways = ways;
    }

    /** A call uses the first so many channels. */
    void use(int channels) {
        counts.add(channels);
        while (contexts.size() < channels) {
            contexts.add(new ArrayList<>());
        }
    }

    void connected(int channel, NetChannel net) {
        net.contexts().forEach(contexts.get(channel)::add);
    }

    public int size() {
        return contexts.size();
    }

    /** Which of the communicator's rings or trees the channel follows. */
    public int way(int channel) {
        return ways.applyAsInt(channel);
    }

    /** The fewest channels of any call that uses this one. Channels that agree in it take part in the same calls. */
    public int leastCount(int channel) {
        return Objects.requireNonNull(counts.higher(channel));
    }

    /** The channel's contexts, in an order that is the same for every channel. */
    public List<Integer> contexts(int channel) {
        return Collections.unmodifiableList(contexts.get(channel));
    }

    String name(int channel) {
        return prefix + "channel " + channel;
    }
}
