package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.bootstrap.RankProcess;
import io.fabrictwin.hardware.bootstrap.RankTeam;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * The lead's record of the ranks' workers. Making communicators takes seconds, so the points of one arm share theirs, as
 * the sizes of one nccl-tests run do. Arms with other variables never share a process.
 */
public final class NcclSessions {
    /** Each holds a GPU context and the library's buffers. */
    private static final int MOST = 4;

    /** Making communicators on thousands of ranks takes minutes. */
    private static final Duration TO_CONNECT = Duration.ofMinutes(5);

    private final CollectiveLibrary library;
    private final Map<Setup, Session> sessions = new LinkedHashMap<>(MOST, 1, true);
    private long started;

    /** No rank made progress, and the workers that were in a call have been ended. */
    static final class Stalled extends Exception {
        private static final long serialVersionUID = 1L;

        final transient List<Integer> ranks;

        Stalled(List<Integer> ranks) {
            this.ranks = ranks;
        }
    }

    /** @param gpu among those that the process sees */
    record Seat(RankProcess process, int gpu, Map<String, String> variables) {}

    /** All that two points must have in common to share workers. */
    record Setup(SortedMap<Integer, Seat> seats, List<List<Integer>> groups, boolean logs) {}

    /** A worker on every rank, with its communicators made. */
    static final class Session {
        final long id;
        String version = "";
        private final Map<Integer, Integer> linesRead = new HashMap<>();

        Session(long id) {
            this.id = id;
        }

        /** Each rank's replies, one for each of its arguments. */
        SortedMap<Integer, List<Reply>> call(
                RankTeam team, String entry, IntFunction<List<Request>> arguments, Duration timeout) throws Stalled {
            SortedMap<Integer, List<Reply>> replies = new TreeMap<>();
            SortedMap<Integer, Reply> answers =
                    team.watch(rank -> NcclRank.call(id, entry, arguments.apply(rank)), timeout);
            answers.forEach((rank, answer) -> {
                if (answer.flag()) {
                    replies.put(rank, answer.list(each -> new Reply(each.words())));
                }
            });
            if (replies.size() < answers.size()) {
                throw new Stalled(answers.keySet().stream()
                        .filter(rank -> !replies.containsKey(rank))
                        .toList());
            }
            return replies;
        }

        /** What any rank has logged since this was last asked. */
        List<LibraryChoice> newChoices(RankTeam team) {
            return team.ask(rank -> NcclRank.log(id)).entrySet().stream()
                    .flatMap(answer -> {
                        List<String> lines = answer.getValue().list(Reply::text);
                        return lines.stream()
                                .skip(Objects.requireNonNullElse(linesRead.put(answer.getKey(), lines.size()), 0));
                    })
                    .map(LibraryChoice::of)
                    .distinct()
                    .toList();
        }
    }

    public NcclSessions(CollectiveLibrary library) {
        this.library = library;
    }

    CollectiveLibrary library() {
        return library;
    }

    Session open(RankTeam team, Setup setup) throws Stalled {
        Session known = sessions.get(setup);
        if (known != null) {
            return known;
        }
        for (Iterator<Setup> oldest = sessions.keySet().iterator(); sessions.size() >= MOST; oldest.remove()) {
            oldest.next();
        }
        Session session = new Session(started++);
        long[] kept = sessions.values().stream().mapToLong(other -> other.id).toArray();
        IntFunction<Seat> seat = rank -> Objects.requireNonNull(setup.seats().get(rank));
        team.ask(rank ->
                NcclRank.start(library, session.id, kept, seat.apply(rank).variables(), setup.logs()));
        SortedMap<Integer, List<Reply>> versions = session.call(
                team,
                "nccl_open",
                rank -> List.of(
                        new Request().text(library.file()).word(seat.apply(rank).gpu())),
                TO_CONNECT);
        session.version = versions.values().iterator().next().get(0).text();
        connect(team, session, setup.groups());
        sessions.put(setup, session);
        return session;
    }

    /** A group's first rank makes its id, which reaches the others through the lead. */
    private static void connect(RankTeam team, Session session, List<List<Integer>> groups) throws Stalled {
        IntFunction<List<List<Integer>>> ledBy =
                rank -> groups.stream().filter(group -> group.get(0) == rank).toList();
        SortedMap<Integer, List<Reply>> made = session.call(
                team,
                "nccl_make_id",
                rank -> ledBy.apply(rank).stream().map(group -> new Request()).toList(),
                TO_CONNECT);
        Map<Integer, Iterator<Reply>> unused = new HashMap<>();
        made.forEach((rank, ids) -> unused.put(rank, ids.iterator()));
        Map<Integer, List<Request>> joins = new HashMap<>();
        for (List<Integer> group : groups) {
            byte[] id = Objects.requireNonNull(unused.get(group.get(0))).next().bytes();
            for (int index = 0; index < group.size(); index++) {
                joins.computeIfAbsent(group.get(index), rank -> new ArrayList<>())
                        .add(new Request().bytes(id).word(group.size()).word(index));
            }
        }
        session.call(team, "nccl_join", rank -> joins.getOrDefault(rank, List.of()), TO_CONNECT);
    }

    /** After a failure or a hang, no worker is trusted. The next to start ends them. */
    void forget() {
        sessions.clear();
    }
}
