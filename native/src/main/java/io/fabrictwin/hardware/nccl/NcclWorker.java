package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.model.HostException;
import java.io.BufferedInputStream;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.StandardProtocolFamily;
import java.net.UnixDomainSocketAddress;
import java.nio.channels.Channels;
import java.nio.channels.ServerSocketChannel;
import java.nio.channels.SocketChannel;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.apache.commons.io.FileUtils;

/**
 * A fresh process that holds the library, since that reads its variables only once. It serves the entries of a GPU back
 * end over a socket in a private folder, where the library's log goes too. Its output is the library's, and is passed on.
 */
final class NcclWorker implements AutoCloseable {
    private static final String SOCKET = "socket";
    private static final String LOG = "log";

    private final Path folder;
    private final Process process;
    private final Wire wire;

    /** @param logs whether the library logs its choices, which slows its calls */
    NcclWorker(BackEnd backEnd, Map<String, String> variables, boolean logs) throws IOException {
        folder = Files.createTempDirectory("twin");
        Map<String, String> all = new HashMap<>(variables);
        if (logs) {
            all.putAll(Map.of(
                    "NCCL_DEBUG",
                    "INFO",
                    "NCCL_DEBUG_SUBSYS",
                    "TUNING",
                    "NCCL_DEBUG_FILE",
                    folder.resolve(LOG).toString()));
        }
        try (ServerSocketChannel server = ServerSocketChannel.open(StandardProtocolFamily.UNIX)) {
            server.bind(UnixDomainSocketAddress.of(folder.resolve(SOCKET)));
            ProcessBuilder command = NativeRank.command(NcclWorker.class).redirectErrorStream(true);
            command.command().addAll(List.of(backEnd.name(), folder.toString()));
            command.environment().putAll(all);
            process = command.start();
            Thread relay = new Thread(() -> passOn(process, logs, server), "library output");
            relay.setDaemon(true);
            relay.start();
            wire = new Wire(server.accept());
        } catch (IOException e) {
            FileUtils.deleteQuietly(folder.toFile());
            throw e;
        }
    }

    /** Ends with the process, which may have died before it connected. */
    private static void passOn(Process process, boolean logs, ServerSocketChannel server) {
        try (server) {
            process.inputReader()
                    .lines()
                    .filter(line -> !(logs && line.matches("(?i)[NR]CCL version.*")))
                    .forEach(System.err::println);
        } catch (IOException | UncheckedIOException e) {
            // The process was killed, and has no more to say.
        }
    }

    /** @throws HostException if the entry fails, or the process dies */
    Reply call(String entry, long[] words) {
        try {
            wire.send(new Request().text(entry).append(words));
            Reply reply = wire.receive();
            if (!reply.flag()) {
                throw new HostException(reply.text());
            }
            return reply;
        } catch (IOException e) {
            throw new HostException(
                    "the process that held the library ended with status "
                            + process.onExit().join().exitValue(),
                    e);
        }
    }

    /** All that the library has logged. */
    List<String> log() {
        try {
            return Files.readAllLines(folder.resolve(LOG), StandardCharsets.ISO_8859_1);
        } catch (IOException e) {
            return List.of();
        }
    }

    /** Any thread may end it, even inside a call. The driver then frees all that it held. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        FileUtils.deleteQuietly(folder.toFile());
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    public static void main(String[] args) {
        Path folder = Path.of(args[1]);
        Runnable end = () -> {
            FileUtils.deleteQuietly(folder.toFile());
            // The library's own clean-up could wait for peers that are gone.
            Runtime.getRuntime().halt(0);
        };
        ProcessHandle.current().parent().ifPresent(rank -> rank.onExit().thenRun(end));
        try {
            serve(
                    BackEnd.valueOf(args[0]),
                    new Wire(SocketChannel.open(UnixDomainSocketAddress.of(folder.resolve(SOCKET)))));
        } catch (IOException e) {
            end.run();
        }
    }

    private static void serve(BackEnd backEnd, Wire wire) throws IOException {
        while (true) {
            Reply order = wire.receive();
            try {
                Reply reply = backEnd.load().call(order.text(), new Request().append(order.rest()));
                wire.send(new Request().flag(true).append(reply.rest()));
            } catch (HostException e) {
                wire.send(new Request().flag(false).text(String.valueOf(e.getMessage())));
            }
        }
    }

    private record Wire(DataInputStream in, DataOutputStream out) {
        Wire(SocketChannel socket) {
            this(
                    new DataInputStream(new BufferedInputStream(Channels.newInputStream(socket))),
                    new DataOutputStream(new BufferedOutputStream(Channels.newOutputStream(socket))));
        }

        void send(Request message) throws IOException {
            long[] words = message.toArray();
            out.writeInt(words.length);
            for (long word : words) {
                out.writeLong(word);
            }
            out.flush();
        }

        Reply receive() throws IOException {
            long[] words = new long[in.readInt()];
            for (int i = 0; i < words.length; i++) {
                words[i] = in.readLong();
            }
            return new Reply(words);
        }
    }
}
