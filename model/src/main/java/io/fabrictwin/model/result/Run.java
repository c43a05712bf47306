package io.fabrictwin.model.result;

import io.fabrictwin.model.Version;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.function.Function;
import java.util.stream.Stream;

/**
 * Everything that one command found: the content of run.json.
 *
 * @param command the shell command that reproduces it
 */
public record Run(
        int formatVersion,
        String version,
        Host host,
        String engine,
        String command,
        StudySummary study,
        List<String> warnings,
        List<PointResult> points) {
    public record Host(String name, String os, String java, int cores) {
        public static Host current() {
            String name;
            try {
                name = Files.readString(Path.of("/proc/sys/kernel/hostname")).strip();
            } catch (IOException e) {
                name = Objects.requireNonNullElse(System.getenv("HOSTNAME"), "unknown");
            }
            return new Host(
                    name,
                    System.getProperty("os.name") + " " + System.getProperty("os.arch"),
                    System.getProperty("java.version"),
                    Runtime.getRuntime().availableProcessors());
        }
    }

    public static Run of(
            String engine, String command, StudySummary study, List<String> warnings, List<PointResult> points) {
        return new Run(Version.FORMAT, Version.product(), Host.current(), engine, command, study, warnings, points);
    }

    public Run withPoints(List<PointResult> points) {
        return new Run(formatVersion, version, host, engine, command, study, warnings, points);
    }

    Run withTelemetry(Function<PointResult, Telemetry> telemetry) {
        return withPoints(points.stream()
                .map(point -> {
                    Outcome outcome = point.outcome();
                    return new PointResult(
                            point.coordinates(),
                            point.label(),
                            new Outcome(
                                    outcome.rows(),
                                    outcome.findings(),
                                    outcome.notes(),
                                    telemetry.apply(point),
                                    outcome.samples()));
                })
                .toList());
    }

    public List<Row> rows() {
        return points.stream().flatMap(point -> point.rows().stream()).toList();
    }

    public Status status() {
        return points.stream().map(point -> point.outcome().status()).reduce(Status.OK, Status::worse);
    }

    /** The arm and the swept keys: the columns that tell points apart. */
    public List<String> keyColumns() {
        return Stream.concat(
                        Stream.of(Columns.ARM.name()), study.sweep().stream().map(axis -> Columns.swept(axis.key())
                                .name()))
                .toList();
    }
}
