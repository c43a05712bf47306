package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.library.schedule.ChannelSet;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/**
 * The short cut {@value #NAME}. Channels that follow one ring or tree, and take part in the same calls, run in step. The
 * first of them is simulated, and loads every link, pipeline and proxy thread as they all would.
 *
 * <p>It loses the offsets between them. For rings, {@code HeadStart} and {@code SerialStage} make up for most of those.
 */
final class Bundles {
    static final String NAME = "bundled";

    /** For each channel, how many it stands for; 0 for one that another stands for. */
    private final Map<ChannelSet, int[]> weights = new HashMap<>();

    private final Map<Integer, int[]> membersByContext = new HashMap<>();

    private record Likeness(int way, int calls) {}

    Bundles(List<ChannelSet> sets) {
        sets.forEach(this::add);
    }

    private void add(ChannelSet set) {
        int[] own = new int[set.size()];
        Map<Likeness, List<Integer>> alike = IntStream.range(0, set.size())
                .boxed()
                .collect(Collectors.groupingBy(channel -> new Likeness(set.way(channel), set.leastCount(channel))));
        for (List<Integer> channels : alike.values()) {
            own[channels.get(0)] = channels.size();
            List<Integer> contexts = set.contexts(channels.get(0));
            for (int i = 0; i < contexts.size(); i++) {
                int place = i;
                membersByContext.put(
                        contexts.get(place),
                        channels.stream()
                                .mapToInt(channel -> set.contexts(channel).get(place))
                                .toArray());
            }
        }
        weights.put(set, own);
    }

    boolean mergesAny() {
        return weights.values().stream().flatMapToInt(Arrays::stream).anyMatch(weight -> weight > 1);
    }

    int weight(ChannelSet set, int channel) {
        int[] own = weights.get(set);
        return own == null ? 1 : own[channel];
    }

    int[] members(int context) {
        int[] members = membersByContext.get(context);
        return members == null ? new int[] {context} : members;
    }
}
