package io.fabrictwin.exec.sweep;

import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.RunJson;
import io.fabrictwin.model.study.Point;
import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;

/**
 * Finished points, kept in the output folder until the results are written, so that an interrupted sweep resumes.
 *
 * <p>Each process appends lines to a file of its own. A point is known by a digest of all that went into it, so an edit
 * to the study, a profile or a model's file is never answered from here.
 */
public final class Journal {
    private static final String PREFIX = ".twin-progress-";

    private final Path folder;
    private final String method;
    private final Path own;
    private final Set<Path> spent = new HashSet<>();

    /** @param method the engine, and any option that changes its answers */
    public Journal(Path folder, String method) {
        this.folder = folder;
        this.method = method;
        own = folder.resolve(PREFIX + Long.toHexString(System.nanoTime()) + "-"
                + ProcessHandle.current().pid() + ".jsonl");
    }

    public Map<Point, PointResult> finished(List<Point> points) {
        Map<Point, PointResult> finished = new HashMap<>();
        List<Path> files = new ArrayList<>();
        try {
            if (Files.isDirectory(folder)) {
                try (DirectoryStream<Path> found = Files.newDirectoryStream(folder, PREFIX + "*.jsonl")) {
                    found.forEach(files::add);
                }
            }
            Map<String, Point> byDigest = new HashMap<>();
            if (!files.isEmpty()) {
                points.forEach(point -> byDigest.put(digest(point), point));
            }
            for (Path file : files) {
                read(file, byDigest, finished);
            }
        } catch (IOException e) {
            throw new HostException(
                    folder + ": cannot read the progress of an earlier run (" + e.getMessage() + "); use another --out",
                    e);
        }
        return finished;
    }

    private void read(Path file, Map<String, Point> byDigest, Map<Point, PointResult> finished) throws IOException {
        // A kill can cut the last line short, even inside a character, so decode leniently.
        try (BufferedReader lines =
                new BufferedReader(new InputStreamReader(Files.newInputStream(file), StandardCharsets.UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                String[] parts = line.split(" ", 2);
                Point point = byDigest.get(parts[0]);
                if (point != null && parts.length == 2) {
                    RunJson.toPoint(parts[1]).ifPresent(result -> finished.put(point, result));
                    spent.add(file);
                }
            }
        } catch (NoSuchFileException e) {
            spent.remove(file); // A run beside this one has just finished.
        }
    }

    public void add(Point point, PointResult result) {
        try {
            Files.createDirectories(folder);
            Files.writeString(
                    own,
                    digest(point) + " " + RunJson.toText(result) + "\n",
                    StandardOpenOption.CREATE,
                    StandardOpenOption.APPEND);
        } catch (IOException e) {
            throw OutputFolder.cannotWrite(folder, e);
        }
    }

    /** Call once the results are written. */
    public void discard() {
        try {
            Files.deleteIfExists(own);
            for (Path file : spent) {
                Files.deleteIfExists(file);
            }
        } catch (IOException e) {
            throw OutputFolder.cannotWrite(folder, e);
        }
    }

    private String digest(Point point) {
        StringJoiner inputs =
                new StringJoiner("\n").add(Version.product()).add(method).add(point.label());
        Settings settings = point.settings();
        settings.all()
                .forEach(setting ->
                        inputs.add(setting.key() + "=" + setting.value().text()));
        point.profile().calibrations().forEach(calibration -> inputs.add(calibration.text()));
        for (Key<?> key : point.keysUsed()) {
            if (key.type().shape() == ValueType.Shape.PATH
                    && settings.setting(key.name()).isPresent()) {
                File file = settings.path(Key.of(key.name(), Types.PATH, "")).toFile();
                inputs.add(file.length() + " " + file.lastModified());
            }
        }
        try {
            return HexFormat.of()
                    .formatHex(MessageDigest.getInstance("SHA-256")
                            .digest(inputs.toString().getBytes(StandardCharsets.UTF_8)));
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException(e);
        }
    }
}
