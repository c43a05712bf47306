package io.fabrictwin.sim.telemetry;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.fold.NodeFold;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a few ranks did from start to end, for the report's timeline. Its size does not grow with the run. */
public final class Excerpt implements Tracer {
    private static final int RANKS = 4;

    /** Of a rank's lanes, and again of its connections. */
    private static final int TRACKS = 4;

    private record Name(String track, int peer) {}

    private static final class Followed {
        final Map<Name, TimelineTrack> lanes = new LinkedHashMap<>();
        final Map<Name, TimelineTrack> connections = new LinkedHashMap<>();
        final Set<Name> unseen = new HashSet<>();
    }

    private final @Nullable Followed[] byRank;

    /** Follows ranks spread evenly, since the first few may all have one role, such as a trainer that only waits. */
    public Excerpt(NodeFold fold) {
        byRank = new Followed[fold.ranks()];
        for (int i = 0; i < RANKS; i++) {
            byRank[fold.standIn((fold.ranks() - 1) * i / (RANKS - 1))] = new Followed();
        }
    }

    @Override
    public boolean wants(int rank, long now) {
        return byRank[rank] != null;
    }

    @Override
    public void span(int rank, String track, int peer, String activity, long start, long end, long bytes) {
        Followed followed = Objects.requireNonNull(byRank[rank]);
        Map<Name, TimelineTrack> tracks = peer == Op.NONE ? followed.lanes : followed.connections;
        Name name = new Name(track, peer);
        TimelineTrack known =
                tracks.size() < TRACKS ? tracks.computeIfAbsent(name, first -> new TimelineTrack()) : tracks.get(name);
        if (known == null) {
            followed.unseen.add(name);
        } else {
            known.add(activity, start, end);
        }
    }

    /** @param ranks of the whole cluster */
    public List<Telemetry.Span> spans(int ranks) {
        List<Telemetry.Span> spans = new ArrayList<>();
        for (int rank = 0; rank < byRank.length; rank++) {
            Followed followed = byRank[rank];
            if (followed == null) {
                continue;
            }
            for (Map<Name, TimelineTrack> tracks : List.of(followed.lanes, followed.connections)) {
                for (Map.Entry<Name, TimelineTrack> track : tracks.entrySet()) {
                    int peer = track.getKey().peer();
                    String name = "rank " + rank + " " + track.getKey().track()
                            + (peer == Op.NONE ? "" : " with rank " + (rank + peer) % ranks);
                    spans.addAll(track.getValue().spans(name, followed.unseen.size()));
                }
            }
        }
        return spans;
    }
}
