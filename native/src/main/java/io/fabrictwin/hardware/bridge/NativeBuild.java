package io.fabrictwin.hardware.bridge;

import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Finds the native libraries, and builds them with build.sh. A source tree builds a library when it is first needed
 * or has changed. An installation, or a folder that TWIN_NATIVE_DIR names, builds only what is absent.
 */
public final class NativeBuild {
    public static final String FACADE = "facade";
    /** The system property that names the libraries' folder. It wins over TWIN_NATIVE_DIR. */
    public static final String FOLDER_PROPERTY = "twin.native";

    private static final int LACKING = 3;
    private static final Map<String, Path> READY = new HashMap<>();

    private NativeBuild() {}

    /** The facade, then every back end. */
    public static List<String> libraries() {
        return Stream.concat(Stream.of(FACADE), Stream.of(BackEnd.values()).map(BackEnd::toString))
                .toList();
    }

    public static Path folder() {
        return chosenFolder()
                .orElseGet(() -> home().resolve(inSourceTree() ? "native/target/native" : "lib/native"))
                .toAbsolutePath();
    }

    public static Path sources() {
        return home().resolve(inSourceTree() ? "native/src/main/cpp" : "lib/native/src");
    }

    static synchronized Path require(String name) {
        return READY.computeIfAbsent(name, absent -> {
            Path file = file(folder(), name);
            if (!Files.exists(file) || (inSourceTree() && chosenFolder().isEmpty())) {
                build(name, folder(), Map.of()).ifPresent(lack -> {
                    throw new HostException(lack);
                });
            }
            return file;
        });
    }

    public static Path file(Path folder, String name) {
        return folder.resolve("libtwin-" + name + ".so");
    }

    /**
     * Brings one library up to date.
     *
     * @param variables added to the script's environment, such as CXXFLAGS
     * @return what this host lacks for it, with the command that installs that; empty once it is built
     * @throws HostException if the compiler fails
     */
    public static synchronized Optional<String> build(String name, Path folder, Map<String, String> variables) {
        ProcessBuilder script = new ProcessBuilder(
                        "bash", sources().resolve("build.sh").toString(), name, folder.toString())
                .redirectErrorStream(true);
        script.environment().put("TWIN_JAVA_HOME", System.getProperty("java.home"));
        script.environment().put("TWIN_CLASSPATH", absoluteClassPath());
        script.environment().putAll(variables);
        // Ranks under a launcher may all arrive here at once.
        try (FileChannel lockFile = FileChannel.open(
                        Files.createDirectories(folder).resolve("lock"),
                        StandardOpenOption.CREATE,
                        StandardOpenOption.WRITE);
                FileLock lock = lockFile.lock()) {
            Process process = script.start();
            String output = new String(process.getInputStream().readAllBytes(), StandardCharsets.UTF_8).strip();
            return switch (process.onExit().join().exitValue()) {
                case 0 -> Optional.empty();
                case LACKING -> Optional.of(output);
                default -> throw new HostException("the " + name + " library did not compile:\n" + output);
            };
        } catch (IOException e) {
            throw new HostException(
                    "cannot build the " + name + " library in " + folder + " (" + e
                            + "); set TWIN_NATIVE_DIR to a folder of your own",
                    e);
        }
    }

    /** Builds a library anew, and returns why it could not. The old one stays until the new one is whole. */
    public static Optional<String> rebuild(String name) {
        return attempt(name, Map.of("TWIN_REBUILD", "1"));
    }

    private static Optional<String> attempt(String name, Map<String, String> variables) {
        try {
            return build(name, folder(), variables);
        } catch (HostException e) {
            return Optional.of(String.valueOf(e.getMessage()));
        }
    }

    /** For child processes, which may start in another folder. */
    public static String absoluteClassPath() {
        return Stream.of(System.getProperty("java.class.path").split(":"))
                .map(entry -> Path.of(entry).toAbsolutePath().toString())
                .collect(Collectors.joining(":"));
    }

    /** Maven's step: builds every library that this host can. */
    public static void main(String[] args) {
        for (String name : libraries()) {
            System.out.println(name + ": " + attempt(name, Map.of()).orElse("built"));
        }
    }

    private static Optional<Path> chosenFolder() {
        return Optional.ofNullable(System.getProperty(FOLDER_PROPERTY, System.getenv("TWIN_NATIVE_DIR")))
                .filter(name -> !name.isEmpty())
                .map(Path::of);
    }

    private static Path home() {
        return Path.of(System.getProperty("twin.home", System.getProperty("twin.root", ".")));
    }

    private static boolean inSourceTree() {
        return Files.isDirectory(home().resolve("native/src/main/cpp"));
    }
}
