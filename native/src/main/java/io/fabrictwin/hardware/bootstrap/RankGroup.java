package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;

/** The processes that run ranks, as the lead sees them. Closing it, or the lead's exit, ends them all. */
public final class RankGroup implements AutoCloseable {
    private static final Duration TO_LEAVE = Duration.ofSeconds(5);

    private final Meeting meeting;
    private final LocalRanks children;
    private final SortedMap<Integer, RankProcess> members = new ConcurrentSkipListMap<>();
    private final ScheduledExecutorService pulse =
            Executors.newSingleThreadScheduledExecutor(task -> Daemons.of("pulse", task));
    private final Thread atExit =
            new Thread(() -> dismiss("the run was interrupted; run the same command again to resume"));
    private long orders;
    private boolean dismissed;

    /** Gives the command of the member with this index, which must attend the meeting in that folder. */
    @FunctionalInterface
    public interface Starter {
        ProcessBuilder command(Path folder, int index);
    }

    private RankGroup(Path folder) {
        meeting = new Meeting(folder);
        children = new LocalRanks(folder);
    }

    /** Starts processes on this host. They take every order from this one, so they have no study to differ in. */
    public static RankGroup start(int size, Starter starter) {
        Path folder = Path.of(System.getProperty("java.io.tmpdir"), "fabric-twin-" + UUID.randomUUID());
        return new RankGroup(folder)
                .assemble(
                        size,
                        "",
                        IntStream.range(0, size)
                                .mapToObj(index -> starter.command(folder, index))
                                .toList());
    }

    /** Waits for the processes that a launcher started, and refuses any whose digest is not this one. */
    public static RankGroup gather(Path folder, int size, String digest) {
        return new RankGroup(folder).assemble(size, digest, List.of());
    }

    /** As {@link #gather}, in a process that is itself the first member. */
    public static RankGroup lead(Path folder, int size, String digest, RankService own) {
        Daemons.of("agent", () -> {
                    try {
                        new RankAgent(folder, 0, digest, own).attend();
                    } catch (HostException e) {
                        // The lead's own thread reports it.
                    }
                })
                .start();
        return gather(folder, size, digest);
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private RankGroup assemble(int size, String digest, List<ProcessBuilder> commands) {
        Runtime.getRuntime().addShutdownHook(atExit);
        try {
            try {
                meeting.create();
                pulse.scheduleWithFixedDelay(this::beat, 0, 1, TimeUnit.SECONDS);
                for (ProcessBuilder command : commands) {
                    children.start(command);
                }
            } catch (IOException e) {
                throw meeting.failure(e);
            }
            welcome(size);
            members().stream()
                    .filter(member -> !member.digest().equals(digest))
                    .findFirst()
                    .ifPresent(stranger -> {
                        throw new HostException(
                                "rank " + stranger.index() + " (" + stranger.identity()
                                        + ") has another study, other options or another version than rank 0; give every rank the same command and files");
                    });
            return this;
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        }
    }

    private void beat() {
        try {
            meeting.beat();
        } catch (IOException e) {
            // The next letter meets the same fault, and reports it.
        }
    }

    private void welcome(int size) {
        for (Patience patience = new Patience(); members.size() < size; patience.pause()) {
            for (Letter letter : letters()) {
                if (letter.kind() == Letter.Kind.HELLO) {
                    RankProcess member = RankProcess.read(letter.member(), letter.body());
                    members.put(member.index(), member);
                    // Any letter tells a member that this lead is the living one.
                    send(member, Letter.Kind.STOP, 0, new Request());
                }
            }
            int[] missing = IntStream.range(0, size)
                    .filter(index -> !members.containsKey(index))
                    .toArray();
            for (int index : children.exist() ? missing : new int[0]) {
                children.fate(index).ifPresent(fate -> {
                    throw new HostException("rank " + index + " " + fate);
                });
            }
            if (missing.length > 0 && patience.passed(Patience.TO_JOIN, 0)) {
                throw new HostException(
                        missing.length + " of " + size + " ranks, rank " + missing[0] + " first, never came to "
                                + meeting.folder() + "; give every rank the same --out, on a shared file system");
            }
        }
    }

    /** In the launcher's order. */
    public List<RankProcess> members() {
        return List.copyOf(members.values());
    }

    /** @param seats the member that runs each rank */
    public RankTeam team(SortedMap<Integer, RankProcess> seats) {
        return new RankTeam(this, seats);
    }

    long nextOrder() {
        return ++orders;
    }

    void send(RankProcess member, Letter.Kind kind, long order, Request body) {
        try {
            meeting.send(member.mailbox(), new Letter(kind, member.index(), order, body));
        } catch (IOException e) {
            throw meeting.failure(e);
        }
    }

    List<Letter> letters() {
        try {
            return meeting.take(Meeting.LEAD);
        } catch (IOException e) {
            throw meeting.failure(e);
        }
    }

    /** How a member ended, if it is known to have. */
    Optional<String> fate(RankProcess member) {
        if (children.exist()) {
            return children.fate(member.index());
        }
        return member.identity().isGone() ? Optional.of("has died") : Optional.empty();
    }

    /** Ends the run, and tells every rank why. */
    public void fail(Throwable cause) {
        end(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    }

    @Override
    public void close() {
        end("");
    }

    private void end(String failure) {
        dismiss(failure);
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException exiting) {
            // The hook is already running.
        }
    }

    private synchronized void dismiss(String failure) {
        if (dismissed) {
            return;
        }
        dismissed = true;
        try {
            if (children.exist()) {
                children.kill();
            } else {
                seeOff(failure);
            }
        } catch (HostException | CancellationException e) {
            // Ranks that get no letter leave when the pulse stops.
        } finally {
            stopPulse();
            members.values().forEach(member -> member.identity().removeEndpoints());
            meeting.remove();
        }
    }

    /** A late beat would leave a file in the folder that is being removed. */
    private void stopPulse() {
        pulse.shutdown();
        try {
            pulse.awaitTermination(TO_LEAVE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void seeOff(String failure) {
        Map<Integer, RankProcess> staying = new HashMap<>(members);
        staying.values().forEach(member -> send(member, Letter.Kind.END, 0, new Request().text(failure)));
        for (Patience patience = new Patience();
                !staying.isEmpty() && !patience.passed(TO_LEAVE, 0);
                patience.pause()) {
            letters().stream()
                    .filter(letter -> letter.kind() == Letter.Kind.BYE)
                    .forEach(letter -> staying.remove(letter.member()));
            staying.values().removeIf(member -> member.identity().isGone());
        }
    }
}
