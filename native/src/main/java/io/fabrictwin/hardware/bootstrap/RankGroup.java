package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/**
 * The processes that run ranks, as the lead sees them. Closing it, or the lead's exit, ends them all.
 *
 * <p>A thread for each rank reads its socket into one queue of events, which the lead's own thread takes.
 */
public final class RankGroup implements AutoCloseable {
    private static final Duration TO_LEAVE = Duration.ofSeconds(5);
    /** A process that dies closes its socket at once, so silence only gives away a dead host or network. */
    private static final Duration SILENCE = Duration.ofSeconds(10);
    /** On the lead's own host, silence is more likely a machine that is overloaded. */
    private static final Duration LOCAL_SILENCE = Duration.ofSeconds(60);

    private final Bootstrap bootstrap;
    private final ServerSocket server;
    private final LocalRanks children = new LocalRanks();
    private final SortedMap<Integer, Joined> joined = new ConcurrentSkipListMap<>();
    private final Map<Integer, String> fates = new ConcurrentHashMap<>();
    private final BlockingQueue<Event> events = new LinkedBlockingQueue<>();
    private final AtomicInteger wrongSecrets = new AtomicInteger();
    private final Thread atExit =
            new Thread(() -> dismiss("the run was interrupted; run the same command again to resume"));
    private long orders;
    private volatile Optional<String> ending = Optional.empty();

    /** @param message empty if the rank has been lost */
    record Event(int index, Optional<Message> message) {}

    private record Joined(RankProcess process, RankSocket socket, Thread reader) {}

    private RankGroup(Bootstrap bootstrap, int size) {
        this.bootstrap = bootstrap;
        server = bootstrap.listen(size);
        Runtime.getRuntime().addShutdownHook(atExit);
        Daemons.start("bootstrap", this::acceptAll);
    }

    /**
     * Starts processes on this host, each of which must call {@link RankAgent#serveParent}. They take every order from
     * this one, so they have no study to differ in.
     */
    public static RankGroup start(int size, Supplier<ProcessBuilder> command) {
        RankGroup group = new RankGroup(Bootstrap.onLoopback(), size);
        return group.assemble(
                size, "", () -> IntStream.range(0, size).forEach(index -> group.launch(command.get(), index)));
    }

    /**
     * Waits for the processes that a launcher started, and refuses any whose digest is not this one.
     *
     * @param listening called once they can join
     */
    public static RankGroup gather(Bootstrap bootstrap, int size, String digest, Runnable listening) {
        return new RankGroup(bootstrap, size).assemble(size, digest, listening);
    }

    /** As {@link #gather}, in a process that is itself the first rank. */
    public static RankGroup lead(Bootstrap bootstrap, int size, String digest, RankService own) {
        return gather(
                bootstrap,
                size,
                digest,
                () -> Daemons.start("agent", () -> {
                    try {
                        new RankAgent(0, digest, own).attend(bootstrap);
                    } catch (HostException e) {
                        // The lead's own thread reports it.
                    }
                }));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    private void launch(ProcessBuilder command, int index) {
        command.environment().putAll(bootstrap.variables());
        command.environment().put(RankAgent.INDEX, String.valueOf(index));
        try {
            children.start(command).thenAccept(fate -> lose(index, fate));
        } catch (IOException e) {
            throw new HostException("cannot start rank " + index + ": " + e.getMessage(), e);
        }
    }

    private RankGroup assemble(int size, String digest, Runnable listening) {
        try {
            listening.run();
            awaitAll(size);
            stopListening();
            for (RankProcess member : members()) {
                if (!member.digest().equals(digest)) {
                    throw new HostException("rank " + member.index() + " (" + member.identity()
                            + ") has another study, other options or another version than rank 0;"
                            + " give every rank the same command and files");
                }
            }
            return this;
        } catch (RuntimeException e) {
            fail(e);
            throw e;
        }
    }

    private void awaitAll(int size) {
        long end = System.nanoTime() + bootstrap.toJoin().toNanos();
        for (int count = 0; count < size; count++) {
            Event event = next(Duration.ofNanos(end - System.nanoTime())).orElseThrow(() -> absent(size));
            if (event.message().isEmpty()) {
                throw new HostException("rank " + event.index() + " " + fates.get(event.index()));
            }
            if (event.index() >= size) {
                throw new HostException("rank " + event.index() + " has joined, but rank 0 was told of only " + size);
            }
        }
    }

    private HostException absent(int size) {
        int[] missing = IntStream.range(0, size)
                .filter(index -> !joined.containsKey(index))
                .toArray();
        return new HostException(missing.length + " of " + size + " ranks"
                + (missing.length > 0 ? ", rank " + missing[0] + " first," : "") + " did not join in "
                + bootstrap.toJoin().toSeconds() + " s"
                + (wrongSecrets.get() > 0 ? ", and a process with the wrong secret was turned away" : "") + "; "
                + bootstrap.advice() + ". " + Bootstrap.JOIN_SECONDS + " allows longer");
    }

    private void acceptAll() {
        try {
            while (true) {
                Socket socket = server.accept();
                Daemons.start("rank-reader", () -> admit(socket));
            }
        } catch (IOException e) {
            // All have come, or the run is over.
        }
    }

    /** A stranger is dropped and cannot end the run. */
    private void admit(Socket connection) {
        try (connection) {
            RankSocket socket = RankSocket.accept(connection, bootstrap.secret());
            Message hello = socket.receive();
            Joined rank = new Joined(RankProcess.read(hello.body()), socket, Thread.currentThread());
            int index = rank.process().index();
            if (joined.putIfAbsent(index, rank) != null) {
                socket.send(
                        end("another process has already joined as rank " + index + "; give each job its own --out"));
                socket.receive();
                return;
            }
            ending.ifPresent(failure -> socket.send(end(failure)));
            boolean local = rank.process().identity().isLocal()
                    || connection.getInetAddress().isLoopbackAddress();
            socket.allowSilence(local ? LOCAL_SILENCE : SILENCE);
            read(index, socket, hello);
        } catch (RankSocket.WrongSecret e) {
            wrongSecrets.incrementAndGet();
        } catch (IOException e) {
            // It never became a rank.
        }
    }

    private void read(int index, RankSocket socket, Message first) {
        try {
            for (Message message = first; ; message = socket.receive()) {
                events.add(new Event(index, Optional.of(message)));
            }
        } catch (IOException e) {
            lose(index, children.fate(index).orElse(socket.fate(e)));
        }
    }

    private void lose(int index, String fate) {
        fates.putIfAbsent(index, fate);
        events.add(new Event(index, Optional.empty()));
    }

    /** In the launcher's order. */
    public List<RankProcess> members() {
        return joined.values().stream().map(Joined::process).toList();
    }

    /** @param seats the member that runs each rank */
    public RankTeam team(SortedMap<Integer, RankProcess> seats) {
        return new RankTeam(this, seats);
    }

    long nextOrder() {
        return ++orders;
    }

    void send(RankProcess member, Message message) {
        Objects.requireNonNull(joined.get(member.index())).socket().send(message);
    }

    /** Empty if nothing happens in that time. */
    Optional<Event> next(Duration wait) {
        try {
            return Optional.ofNullable(events.poll(wait.toNanos(), TimeUnit.NANOSECONDS));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the run was cancelled");
        }
    }

    /** How a member ended, if it has. */
    Optional<String> fate(RankProcess member) {
        return Optional.ofNullable(fates.get(member.index()));
    }

    /** Ends the run, and tells every rank why. */
    public void fail(Throwable cause) {
        finish(Objects.requireNonNullElse(cause.getMessage(), cause.toString()));
    }

    @Override
    public void close() {
        finish("");
    }

    private void finish(String failure) {
        dismiss(failure);
        try {
            Runtime.getRuntime().removeShutdownHook(atExit);
        } catch (IllegalStateException exiting) {
            // The hook is already running.
        }
    }

    private synchronized void dismiss(String failure) {
        if (ending.isPresent()) {
            return;
        }
        ending = Optional.of(failure);
        stopListening();
        if (children.exist()) {
            children.kill();
        } else {
            joined.values().forEach(rank -> rank.socket().send(end(failure)));
            awaitLeaving();
        }
        for (Joined rank : joined.values()) {
            rank.socket().close();
            rank.process().identity().removeEndpoints();
        }
    }

    /** A rank closes its socket once its work has ended. */
    private void awaitLeaving() {
        long end = System.nanoTime() + TO_LEAVE.toNanos();
        try {
            for (Joined rank : joined.values()) {
                TimeUnit.NANOSECONDS.timedJoin(rank.reader(), end - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private static Message end(String failure) {
        return new Message(Message.Kind.END, 0, new Request().text(failure));
    }

    private void stopListening() {
        bootstrap.withdraw();
        try {
            server.close();
        } catch (IOException e) {
            // Nothing more is wanted of it.
        }
    }
}
