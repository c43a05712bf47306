package io.fabrictwin.model.workload.collective;

import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Channels that take the same way and so run in step. One lane carries them all, at the sum of their rates.
 *
 * @param index of the way: the ring, or the ring and the tree
 * @param ids of the channels
 * @param part their share of the data
 */
record Bundle(int index, List<Integer> ids, Part part) {
    /** Deals channels round the ways, and gives each an equal share of {@code whole}. No bundle is empty. */
    static List<Bundle> deal(int channels, int ways, Part whole) {
        int used = (int) Math.min(channels, whole.elements());
        List<Bundle> bundles = new ArrayList<>();
        int dealt = 0;
        for (int way = 0; way < Math.min(ways, used); way++) {
            List<Integer> ids = IntStream.iterate(way, id -> id < used, id -> id + ways)
                    .boxed()
                    .toList();
            bundles.add(new Bundle(way, ids, whole.pieces(dealt, dealt + ids.size(), used)));
            dealt += ids.size();
        }
        return List.copyOf(bundles);
    }

    int channels() {
        return ids.size();
    }

    long bytesPerChannel() {
        return part.bytes() / channels();
    }

    String name() {
        int first = ids.get(0);
        return switch (channels()) {
            case 1 -> "channel " + first;
            case 2 -> "channels " + first + " and " + ids.get(1);
            default -> "channels " + first + ", " + ids.get(1) + ", ..., " + ids.get(channels() - 1);
        };
    }
}
