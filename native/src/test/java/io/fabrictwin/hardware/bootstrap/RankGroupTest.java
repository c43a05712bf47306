package io.fabrictwin.hardware.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.CompletableFuture;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The bootstrap over loopback, with ranks that have no device. */
@Timeout(120)
class RankGroupTest {
    private static final Launch LAUNCH = new Launch(0, 2, "job", true);

    @TempDir
    Path folder;

    /** Answers an order with its own words. */
    static class Echo implements RankService {
        @Override
        public Request serve(Reply order) {
            return new Request().append(order.rest());
        }

        @Override
        public void linger() {}

        @Override
        public long ticks() {
            return 0;
        }

        @Override
        public void stop() {}
    }

    /** A rank whose order opens an endpoint at the last moment, when it has been told to stop. */
    static final class LateRank extends Echo {
        private final CompletableFuture<Void> stopped = new CompletableFuture<>();

        public static void main(String[] args) {
            RankAgent.serveParent(new LateRank());
        }

        @Override
        public Request serve(Reply order) {
            stopped.join();
            try {
                Files.createFile(endpoint(ProcessHandle.current().pid()));
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            System.out.println("opened");
            return new Request();
        }

        @Override
        public void stop() {
            stopped.complete(null);
        }
    }

    private static Path endpoint(long pid) {
        return Path.of("/dev/shm", "fabric-twin-" + pid + "-0");
    }

    private Bootstrap bootstrap(Map<String, String> environment) {
        return Bootstrap.of(LAUNCH, folder, environment);
    }

    private static CompletableFuture<Void> attend(int index, Bootstrap bootstrap) {
        return CompletableFuture.runAsync(
                () -> new RankAgent(index, "", new Echo()).attend(bootstrap), task -> Daemons.start("test", task));
    }

    private static RankTeam everyone(RankGroup group) {
        TreeMap<Integer, RankProcess> seats = new TreeMap<>();
        group.members().forEach(member -> seats.put(member.index(), member));
        return group.team(seats);
    }

    @Test
    void ranksFindTheLeadThroughAPrivateFileThatReplacesAKilledJobs() throws IOException {
        Path file = Files.writeString(folder.resolve(".twin-bootstrap-job"), "half a file");
        CompletableFuture<Void> early = attend(1, bootstrap(Map.of()));
        long[] large = LongStream.range(0, 1 << 20).toArray();
        try (RankGroup group = RankGroup.gather(bootstrap(Map.of()), 2, "", () -> {
            assertThat(permissions(file)).isEqualTo("rw-------");
            attend(0, bootstrap(Map.of()));
        })) {
            assertThat(folder).isEmptyDirectory();
            assertThat(everyone(group).ask(rank -> new Request().append(large)).values())
                    .hasSize(2)
                    .allMatch(answer -> Arrays.equals(answer.rest(), large));
        }
        early.join();
    }

    private static String permissions(Path file) {
        try {
            return PosixFilePermissions.toString(Files.getPosixFilePermissions(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Bootstrap withWrongSecret(Bootstrap lead) {
        Map<String, String> environment = new HashMap<>(lead.variables());
        environment.put(Bootstrap.SECRET, "not the job's secret");
        return bootstrap(environment);
    }

    @Test
    void strangersAreTurnedAwayAndCannotEndTheRun() {
        Bootstrap lead = Bootstrap.onLoopback();
        try (RankGroup group = RankGroup.gather(lead, 1, "", () -> {
            assertThatThrownBy(attend(0, withWrongSecret(lead))::join)
                    .hasMessageContaining("refused this rank's secret");
            sendText(lead, "a program that has mistaken the port");
            attend(0, bootstrap(lead.variables()));
        })) {
            assertThat(everyone(group).ask(rank -> new Request().word(7)).get(0).word())
                    .isEqualTo(7);
        }
    }

    private static void sendText(Bootstrap lead, String text) {
        int port = Integer.parseInt(lead.variables().get(Bootstrap.ADDRESS).replaceFirst(".*:", ""));
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.getOutputStream().write(text.getBytes(StandardCharsets.UTF_8));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    @Test
    void theLeadSaysWhoDidNotComeAndThatASecretWasWrong() {
        Bootstrap lead = bootstrap(Map.of(Bootstrap.JOIN_SECONDS, "1"));
        assertThatThrownBy(() -> RankGroup.gather(lead, 1, "", () -> attend(0, withWrongSecret(lead))
                        .exceptionally(refused -> null)
                        .join()))
                .hasMessageContainingAll("rank 0 first, did not join in 1 s", "wrong secret");
        assertThat(folder).isEmptyDirectory();
    }

    /** A host that dies closes nothing. This rank greets, and its messages then never leave. */
    @Test
    void aSilentRankIsLost() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket rank = new Socket(server.getInetAddress(), server.getLocalPort()) {
                    @Override
                    public boolean isClosed() {
                        return Thread.currentThread().getName().equals("heartbeat");
                    }
                };
                Socket accepted = server.accept()) {
            Daemons.start("test", () -> assertThat(catchThrowable(() -> RankSocket.connect(rank, "secret")))
                    .isNull());
            RankSocket lead = RankSocket.accept(accepted, "secret");
            lead.allowSilence(Duration.ofSeconds(1));
            assertThatThrownBy(lead::receive)
                    .isInstanceOfSatisfying(IOException.class, cause -> assertThat(lead.fate(cause))
                            .contains("silent for 1 s"));
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            node1       | 0123456789abcdef | HOST:PORT
            node1:70000 | 0123456789abcdef | HOST:PORT
            node1:29500 | short            | at least 16 characters
            """)
    void refusesABadAddressOrSecret(String address, String secret, String mend) {
        assertThatThrownBy(() -> bootstrap(Map.of(Bootstrap.ADDRESS, address, Bootstrap.SECRET, secret)))
                .isInstanceOf(HostException.class)
                .hasMessageContaining(mend);
    }

    @Test
    void readsNcclSocketIfname() throws IOException {
        assertThat(LeadAddress.ownAddresses("=lo")).allMatch(InetAddress::isLoopbackAddress);
        assertThatThrownBy(() -> LeadAddress.ownAddresses("=l"))
                .hasMessageContaining("NCCL_SOCKET_IFNAME==l leaves no");
    }

    @Test
    void anOrphanEndsItsOrderBeforeItRemovesItsEndpoints() throws Exception {
        Bootstrap bootstrap = Bootstrap.onLoopback();
        try (ServerSocket server = bootstrap.listen(1)) {
            ProcessBuilder command = new ProcessBuilder(
                    Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                    "-cp",
                    NativeBuild.absoluteClassPath(),
                    LateRank.class.getName());
            command.environment().putAll(bootstrap.variables());
            command.environment().put(RankAgent.INDEX, "0");
            Process rank = command.start();
            try {
                try (RankSocket lead = RankSocket.accept(server.accept(), bootstrap.secret())) {
                    lead.send(new Message(Message.Kind.ORDER, 1, new Request()));
                    assertThat(lead.receive().kind()).isEqualTo(Message.Kind.HELLO);
                    assertThat(lead.receive().kind()).isEqualTo(Message.Kind.PROGRESS);
                }
                assertThat(rank.inputReader().readLine()).isEqualTo("opened");
                assertThat(rank.waitFor()).isEqualTo(1);
                assertThat(endpoint(rank.pid())).doesNotExist();
            } finally {
                rank.destroyForcibly();
            }
        }
    }
}
