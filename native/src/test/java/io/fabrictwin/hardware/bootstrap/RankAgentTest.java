package io.fabrictwin.hardware.bootstrap;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

class RankAgentTest {
    @TempDir
    Path folder;

    /** A rank whose order opens an endpoint at the last moment, when it has been told to stop. */
    static final class LateRank implements RankService {
        private final CompletableFuture<Void> stopped = new CompletableFuture<>();

        public static void main(String[] args) {
            RankAgent agent = new RankAgent(Path.of(args[0]), 0, "", new LateRank());
            agent.dieWithParent();
            agent.attend();
        }

        @Override
        public Request serve(Reply order) {
            System.out.println("serving");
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
        public void linger() {}

        @Override
        public long ticks() {
            return 0;
        }

        @Override
        public void stop() {
            stopped.complete(null);
        }
    }

    private static Path endpoint(long pid) {
        return Path.of("/dev/shm", "fabric-twin-" + pid + "-0");
    }

    @Test
    @Timeout(120)
    void anOrphanEndsItsOrderBeforeItRemovesItsEndpoints() throws Exception {
        Meeting meeting = new Meeting(folder.resolve("meeting"));
        meeting.create();
        meeting.beat();
        Process rank = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-cp",
                        NativeBuild.absoluteClassPath(),
                        LateRank.class.getName(),
                        meeting.folder().toString())
                .start();
        try {
            List<Letter> greetings;
            while ((greetings = meeting.take(Meeting.LEAD)).isEmpty()) {
                Thread.sleep(10);
            }
            meeting.send(
                    RankProcess.read(0, greetings.get(0).body()).mailbox(),
                    new Letter(Letter.Kind.ORDER, 0, 1, new Request()));
            assertThat(rank.inputReader().readLine()).isEqualTo("serving");

            rank.getOutputStream().close();
            assertThat(rank.inputReader().readLine()).isEqualTo("opened");
            assertThat(rank.waitFor()).isEqualTo(1);
            assertThat(endpoint(rank.pid())).doesNotExist();
            assertThat(meeting.folder()).doesNotExist();
        } finally {
            rank.destroyForcibly();
        }
    }
}
