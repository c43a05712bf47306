package io.fabrictwin.sim.telemetry;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** The first spans of the first ranks, for the report's timeline. */
public final class Excerpt implements Tracer {
    private static final int RANKS = 4;
    private static final int SPANS_A_RANK = 100;

    private final List<List<Piece>> byRank =
            Stream.<List<Piece>>generate(ArrayList::new).limit(RANKS).toList();
    /** A rank's spans are cut between instants, since their order within one is arbitrary. */
    private final long[] fullAt = {Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE, Long.MAX_VALUE};

    private int size;

    private record Piece(String track, int peer, String activity, long start, long end) {}

    @Override
    public boolean wants(int rank, long now) {
        return rank < RANKS && now <= fullAt[rank];
    }

    @Override
    public void span(int rank, String track, int peer, String activity, long start, long end, long bytes) {
        List<Piece> pieces = byRank.get(rank);
        pieces.add(new Piece(track, peer, activity, start, end));
        size++;
        if (pieces.size() == SPANS_A_RANK) {
            fullAt[rank] = end;
        }
    }

    public int size() {
        return size;
    }

    /** @param simulated how many ranks were simulated; each later one is like the one so many before */
    public List<Telemetry.Span> spans(int ranks, int simulated) {
        return new LazyList<>(() -> IntStream.range(0, Math.min(RANKS, ranks))
                .boxed()
                .flatMap(rank -> byRank.get(rank % simulated).stream()
                        .sorted(Comparator.comparingLong(Piece::end)
                                .thenComparing(Piece::track)
                                .thenComparingInt(Piece::peer)
                                .thenComparingLong(Piece::start))
                        .limit(SPANS_A_RANK)
                        .map(piece -> new Telemetry.Span(
                                "rank " + rank + " " + piece.track()
                                        + (piece.peer() == Op.NONE
                                                ? ""
                                                : " with rank " + (rank + piece.peer()) % ranks),
                                piece.activity(),
                                Time.toMicros((double) piece.start()),
                                Time.toMicros((double) piece.end()))))
                .toList());
    }
}
