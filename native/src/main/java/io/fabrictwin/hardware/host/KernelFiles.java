package io.fabrictwin.hardware.host;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads sysfs and procfs, where an attribute that a driver lacks is absent or fails to read. */
final class KernelFiles {
    private KernelFiles() {}

    /** Empty where there is none. */
    static String text(Path file) {
        try {
            return Files.readString(file).strip();
        } catch (IOException e) {
            return "";
        }
    }

    /** The first group of the first match. */
    static Optional<String> find(Path file, String regex) {
        return Pattern.compile(regex, Pattern.MULTILINE)
                .matcher(text(file))
                .results()
                .findFirst()
                .map(match -> match.group(1));
    }

    static List<Path> children(Path folder) {
        try (Stream<Path> entries = Files.list(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            return List.of();
        }
    }

    static Optional<Path> target(Path link) {
        try {
            return Optional.of(link.toRealPath());
        } catch (IOException e) {
            return Optional.empty();
        }
    }

    static String name(Path path) {
        return String.valueOf(path.getFileName());
    }

    /** From a list such as "0-47,96-143". */
    static BitSet cpus(String list) {
        BitSet cpus = new BitSet();
        Pattern.compile("(\\d+)(?:-(\\d+))?")
                .matcher(list)
                .results()
                .forEach(range -> cpus.set(
                        Integer.parseInt(range.group(1)),
                        Integer.parseInt(Objects.requireNonNullElse(range.group(2), range.group(1))) + 1));
        return cpus;
    }
}
