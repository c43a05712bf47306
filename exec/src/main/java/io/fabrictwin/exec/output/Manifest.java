package io.fabrictwin.exec.output;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import java.util.zip.CRC32;
import java.util.zip.CheckedInputStream;

/**
 * Which files of a folder the twin wrote, with their checksums.
 *
 * @param measured whether they hold measurements
 */
record Manifest(boolean measured, Map<Path, Long> checksums) {
    static final String FILE = ".twin-files";

    private static final String MEASURED = "measured";
    private static final Pattern LINE = Pattern.compile("(\\d{1,10}) (.+)");

    static Manifest read(Path folder) throws IOException {
        Path file = folder.resolve(FILE);
        List<String> lines = Files.isRegularFile(file) ? Files.readAllLines(file) : List.of();
        Map<Path, Long> checksums = new TreeMap<>();
        lines.stream()
                .map(LINE::matcher)
                .filter(Matcher::matches)
                .forEach(line -> checksums.put(Path.of(line.group(2)).normalize(), Long.valueOf(line.group(1))));
        checksums
                .keySet()
                .removeIf(path ->
                        path.isAbsolute() || path.startsWith("..") || !Files.isRegularFile(folder.resolve(path)));
        return new Manifest(lines.contains(MEASURED), checksums);
    }

    static Manifest of(Path staging, boolean measured) throws IOException {
        Map<Path, Long> checksums = new TreeMap<>();
        try (Stream<Path> files = Files.walk(staging)) {
            for (Path file : files.filter(Files::isRegularFile).toList()) {
                checksums.put(staging.relativize(file), checksum(file));
            }
        }
        return new Manifest(measured, checksums);
    }

    static long checksum(Path file) throws IOException {
        try (CheckedInputStream in = new CheckedInputStream(Files.newInputStream(file), new CRC32())) {
            in.transferTo(OutputStream.nullOutputStream());
            return in.getChecksum().getValue();
        }
    }

    void write(Path folder) throws IOException {
        Stream<String> files = checksums.entrySet().stream().map(file -> file.getValue() + " " + file.getKey());
        Files.write(
                folder.resolve(FILE),
                Stream.concat(Stream.of(measured ? MEASURED : "derived"), files).toList());
    }
}
