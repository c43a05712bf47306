package io.fabrictwin.validation.fit;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.TextFiles;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.predict.EvidenceYaml;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

/** The file that a calibration is saved in: a profile that extends the one that it started from. */
public final class ProfileFile {
    /** The source of a value that the study or an argument gave. */
    static final String GIVEN = "given to calibrate";

    private final Path file;
    private final Pairing pairing;

    /** Refuses at once a path where saving would destroy something. */
    public ProfileFile(Path file, Pairing pairing) {
        this.file = file;
        this.pairing = pairing;
        Origin origin = Origin.of("--save " + file);
        Profile base = pairing.points().get(0).profile();
        if (Stream.concat(base.settings().stream().map(Setting::value), base.calibrations().stream())
                .map(node -> node.origin().source())
                .distinct()
                .anyMatch(source -> absolute(Path.of(source)).equals(absolute(file)))) {
            throw origin.error("the new profile extends this one, so it cannot replace it; choose another name");
        }
        requireReplaceable(file, "calibration:", "calibrate");
    }

    /** Refuses a built-in profile's name, and a file that lacks the line by which this command knows its own. */
    public static void requireReplaceable(Path file, String ownLine, String command) {
        Origin origin = Origin.of("--save " + file);
        if (Profiles.isBuiltIn(file.toString())) {
            throw origin.error("that names a built-in profile; give a file, such as my-cluster.yaml");
        }
        String text = Files.exists(file) ? TextFiles.read(file, Limits.YAML_BYTES) : "";
        if (!text.isBlank() && text.lines().noneMatch(ownLine::equals)) {
            throw origin.error(
                    "this file exists and " + command + " did not write it, so it stays; choose another name");
        }
    }

    public String text(Calibration calibration) {
        String sources = String.join(", ", calibration.evidence().sources());
        StringBuilder yaml = new StringBuilder("format_version: " + Version.FORMAT + "\n");
        yaml.append("description: " + EvidenceYaml.quoted(calibration.base() + ", calibrated on " + sources) + "\n");
        yaml.append("extends: " + EvidenceYaml.quoted(base()) + "\n");
        Map<String, String> values = new TreeMap<>();
        given().forEach(setting -> values.put(setting.key(), value(flow(setting.value()), Basis.ASSUMED, GIVEN)));
        calibration.fitted().forEach(each -> values.put(each.key(), value(each.value(), Basis.FITTED, sources)));
        values.forEach((key, value) -> yaml.append(key + ": " + value + "\n"));
        return yaml + EvidenceYaml.write(List.of(calibration.evidence()));
    }

    /** A profile's value with its source. */
    public static String value(String text, Basis basis, String source) {
        return "{value: " + text + ", " + Types.word(basis) + ": " + EvidenceYaml.quoted(source) + "}";
    }

    private static String flow(Node node) {
        return node instanceof Node.Scalar ? EvidenceYaml.quoted(node.text()) : node.text();
    }

    /** What the study says of the cluster at every point. The fit rests on it, so the profile keeps it. */
    private List<Setting> given() {
        List<Settings> all = pairing.points().stream().map(Point::settings).toList();
        return all.get(0).all().stream()
                .filter(setting -> !setting.inherited() && Catalog.describesCluster(setting.key()))
                .filter(setting -> all.stream().allMatch(other -> other.setting(setting.key())
                        .filter(same ->
                                same.value().text().equals(setting.value().text()))
                        .isPresent()))
                .toList();
    }

    /** A file is named from the new profile's folder, so that the two can move together. */
    private String base() {
        Settings settings = pairing.points().get(0).settings();
        String name = settings.get(Catalog.PROFILE);
        if (Profiles.isBuiltIn(name)) {
            return name;
        }
        String path = absolute(file)
                .resolveSibling("")
                .relativize(absolute(settings.path(Catalog.PROFILE)))
                .toString();
        return Profiles.isBuiltIn(path) ? "./" + path : path;
    }

    /** With links resolved as far as the path exists, since {@code ..} follows the real folders. */
    private static Path absolute(Path path) {
        try {
            return path.toFile().getCanonicalFile().toPath();
        } catch (IOException e) {
            throw new BadInputException(path + ": cannot be reached (" + e.getMessage() + "); check the path", e);
        }
    }
}
