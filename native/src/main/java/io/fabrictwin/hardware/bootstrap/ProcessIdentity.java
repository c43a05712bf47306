package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.result.Run;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.UUID;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;

/**
 * A process, as others can check on it.
 *
 * @param space equal for processes that can see each other's ids: one boot, and one PID namespace
 */
public record ProcessIdentity(String host, String space, long pid) {
    static final ProcessIdentity SELF = new ProcessIdentity(
            Run.Host.current().name(), ownSpace(), ProcessHandle.current().pid());

    private static String ownSpace() {
        try {
            return Files.readString(Path.of("/proc/sys/kernel/random/boot_id")).strip()
                    + Files.readSymbolicLink(Path.of("/proc/self/ns/pid"));
        } catch (IOException e) {
            return UUID.randomUUID().toString();
        }
    }

    static ProcessIdentity read(Reply in) {
        return new ProcessIdentity(in.text(), in.text(), in.word());
    }

    Request write(Request out) {
        return out.text(host).text(space).word(pid);
    }

    boolean isLocal() {
        return space.equals(SELF.space) && host.equals(SELF.host);
    }

    /** Removes the files of the shm provider's endpoints, which a process that is killed leaves behind. */
    void removeEndpoints() {
        String[] names = space.equals(SELF.space) ? new File("/dev/shm").list() : null;
        Stream.ofNullable(names)
                .flatMap(Stream::of)
                .filter(name -> name.startsWith("fabric-twin-" + pid + "-"))
                .forEach(name -> FileUtils.deleteQuietly(new File("/dev/shm", name)));
    }

    @Override
    public String toString() {
        return "process " + pid + " on " + host;
    }
}
