package io.fabrictwin.sim.telemetry;

import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One row of a timeline. It lists its spans while they are few, and then only sums each activity's time in bins. */
final class TimelineTrack {
    private static final int MOST_LISTED = 48;
    private static final int BINS = 64;

    /** Busy shares are rounded up to so many shades, so that a steady stretch becomes one span. */
    private static final double SHADES = 4;

    private record Piece(String activity, long start, long end, double busy) {}

    private final List<Piece> listed = new ArrayList<>();
    private final Map<String, long[]> binned = new LinkedHashMap<>();
    private long binWidth = 1;
    private long first = Long.MAX_VALUE;
    private long last;

    void add(String activity, long start, long end) {
        first = Math.min(first, start);
        last = Math.max(last, end);
        if (binned.isEmpty() && listed.size() < MOST_LISTED) {
            listed.add(new Piece(activity, start, end, 1));
            return;
        }
        while ((last - 1) / BINS >= binWidth) {
            widen();
        }
        if (!listed.isEmpty()) {
            listed.forEach(piece -> bin(piece.activity(), piece.start(), piece.end()));
            listed.clear();
        }
        bin(activity, start, end);
    }

    private void bin(String activity, long start, long end) {
        long[] bins = binned.computeIfAbsent(activity, unused -> new long[BINS]);
        for (int bin = (int) (start / binWidth); bin * binWidth < end; bin++) {
            bins[bin] += Math.min(end, (bin + 1) * binWidth) - Math.max(start, bin * binWidth);
        }
    }

    private void widen() {
        binWidth *= 2;
        for (long[] bins : binned.values()) {
            for (int bin = 0; bin < BINS; bin++) {
                bins[bin] = 2 * bin < BINS ? bins[2 * bin] + bins[2 * bin + 1] : 0;
            }
        }
    }

    List<Telemetry.Span> spans(String name, int unseen) {
        return (binned.isEmpty() ? listed : summed())
                .stream()
                        .map(piece -> new Telemetry.Span(
                                name,
                                piece.activity(),
                                Time.toMicros((double) piece.start()),
                                Time.toMicros((double) piece.end()),
                                1 - piece.busy(),
                                unseen))
                        .toList();
    }

    private List<Piece> summed() {
        List<Piece> pieces = new ArrayList<>();
        for (int bin = 0; bin < BINS; bin++) {
            summary(bin).ifPresent(piece -> {
                Piece before = pieces.isEmpty() ? null : pieces.get(pieces.size() - 1);
                if (before != null
                        && before.end() == piece.start()
                        && before.busy() == piece.busy()
                        && before.activity().equals(piece.activity())) {
                    pieces.set(
                            pieces.size() - 1, new Piece(piece.activity(), before.start(), piece.end(), piece.busy()));
                } else {
                    pieces.add(piece);
                }
            });
        }
        return pieces;
    }

    /** The bin's main work, with the share that all its work takes; or its waiting, if it has no work. */
    private Optional<Piece> summary(int bin) {
        long start = Math.max(first, bin * binWidth);
        long end = Math.min(last, (bin + 1) * binWidth);
        long work = binned.entrySet().stream()
                .filter(each -> !Telemetry.Span.isIdle(each.getKey()))
                .mapToLong(each -> each.getValue()[bin])
                .sum();
        return binned.entrySet().stream()
                .filter(each -> each.getValue()[bin] > 0 && (work == 0 || !Telemetry.Span.isIdle(each.getKey())))
                .max(Comparator.comparingLong(each -> each.getValue()[bin]))
                .map(main -> new Piece(
                        main.getKey(),
                        start,
                        end,
                        work == 0 ? 1 : Math.min(1, Math.ceil(SHADES * work / (end - start)) / SHADES)));
    }
}
