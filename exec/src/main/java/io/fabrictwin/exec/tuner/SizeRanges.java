package io.fabrictwin.exec.tuner;

import java.util.ArrayList;
import java.util.List;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.LongFunction;

/** A tuning for every size from 0 up: the library's own, with the winners laid over it. */
final class SizeRanges {
    private static final int SMALLEST_POWER = 3;
    private static final int LARGEST_POWER = 36;

    /** A change of the library's choice is placed to within this fraction of the size. */
    private static final int PRECISION = 256;

    /** A winner speaks for sizes up to this factor from its own, unless the next swept size has it too. */
    private static final double REACH = 2;

    record Line(long from, long to, Tuning tuning) {}

    /** Each tuning holds from its key up to the next. */
    private final NavigableMap<Long, Tuning> starts = new TreeMap<>();

    /** @param own the library's choice at a size; empty where the twin cannot say */
    SizeRanges(LongFunction<Optional<Tuning>> own, List<SizeWinner> winners) {
        long last = 0;
        for (int power = SMALLEST_POWER; power <= LARGEST_POWER; power++) {
            long size = 1L << power;
            Optional<Tuning> here = own.apply(size);
            if (here.isPresent()) {
                if (starts.isEmpty()) {
                    starts.put(0L, here.get());
                }
                findChanges(own, last, size, here.get());
                last = size;
            }
        }
        starts.putIfAbsent(0L, winners.get(0).own());
        for (int i = 0; i < winners.size(); i++) {
            SizeWinner winner = winners.get(i);
            if (winner.isWorthIt()) {
                long from = i == 0 ? (long) (winner.bytes() / REACH) + 1 : start(winners.get(i - 1), winner);
                long to =
                        i + 1 == winners.size() ? (long) (winner.bytes() * REACH) - 1 : end(winner, winners.get(i + 1));
                lay(from, to, winner.best());
            } else if (!at(winner.bytes()).equals(winner.own())) {
                lay(winner.bytes(), winner.bytes(), winner.own());
            }
        }
    }

    /** Bisects between a size that is already covered and a larger one. */
    private void findChanges(LongFunction<Optional<Tuning>> own, long low, long high, Tuning atHigh) {
        if (at(low).equals(atHigh)) {
            return;
        }
        if (high - low <= Math.max(1, high / PRECISION)) {
            starts.put(high, atHigh);
            return;
        }
        long middle = low + (high - low) / 2;
        findChanges(own, low, middle, own.apply(middle).orElse(atHigh));
        findChanges(own, middle, high, atHigh);
    }

    private static long start(SizeWinner previous, SizeWinner winner) {
        return 1
                + (agree(previous, winner)
                        ? previous.bytes()
                        : Math.max(middle(previous, winner), (long) (winner.bytes() / REACH)));
    }

    private static long end(SizeWinner winner, SizeWinner next) {
        return Math.min(middle(winner, next), (long) (winner.bytes() * REACH));
    }

    private static boolean agree(SizeWinner one, SizeWinner other) {
        return one.isWorthIt() && other.isWorthIt() && one.best().equals(other.best());
    }

    private static long middle(SizeWinner low, SizeWinner high) {
        return (long) Math.sqrt((double) low.bytes() * (double) high.bytes());
    }

    private Tuning at(long size) {
        return Objects.requireNonNull(starts.floorEntry(size)).getValue();
    }

    private void lay(long from, long to, Tuning tuning) {
        starts.put(to + 1, at(to + 1));
        starts.subMap(from, true, to, true).clear();
        starts.put(from, tuning);
    }

    /** Ascending, with no gap and no overlap. */
    List<Line> lines() {
        List<Line> lines = new ArrayList<>();
        starts.forEach((from, tuning) -> {
            long to = Objects.requireNonNullElse(starts.higherKey(from), 0L) - 1;
            boolean continues =
                    !lines.isEmpty() && lines.get(lines.size() - 1).tuning().equals(tuning);
            lines.add(new Line(
                    continues ? lines.remove(lines.size() - 1).from() : from, to < 0 ? Long.MAX_VALUE : to, tuning));
        });
        return lines;
    }
}
