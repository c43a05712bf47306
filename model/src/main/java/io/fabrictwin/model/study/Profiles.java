package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.YamlReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** Finds and reads profiles. A built-in one is a folder of parts, so that each fit rewrites a file of its own. */
public final class Profiles {
    private static final List<String> NAMES = List.of(
            "mi355x-pollara",
            "mi300x-roce",
            "mi325x-roce",
            "p5-efa",
            "p5en-efa",
            "h100-ib",
            "h200-ib",
            "b200-ib",
            "b300-roce",
            "gb200-nvl72",
            "gh200-slingshot",
            "a100-slingshot",
            "h100-streams",
            "ascend-roce",
            "loopback",
            "ideal",
            // These have no hardware, and only lend their costs to others.
            "nccl-costs",
            "rccl-costs");
    private static final List<String> PARTS =
            List.of("hardware", "nic", "gin", "collectives", "kernels", "weight-sync", "moe");
    private static final String FOLDER = "/io/fabrictwin/model/profiles/";
    private static final int LONGEST_CHAIN = 50;
    private static final Map<String, Profile> BUILT_IN = new ConcurrentHashMap<>();

    private Profiles() {}

    public static List<String> names() {
        return NAMES.stream()
                .filter(name -> Profiles.class.getResource(FOLDER + name + "/hardware.yaml") != null)
                .toList();
    }

    public static boolean isBuiltIn(String name) {
        return NAMES.contains(name.toLowerCase(Locale.ROOT));
    }

    /** A built-in name, or a path relative to the working folder. */
    public static Profile load(String nameOrFile) {
        Origin origin = Origin.of("profile");
        Setting named = Setting.stated(Catalog.PROFILE.name(), new Node.Scalar(nameOrFile, origin));
        return of(new Settings(List.of(named), Path.of(""), origin), Catalog.builtIn(), 0);
    }

    /** The profile that the settings name. */
    static Profile of(Settings settings, Catalog catalog, int depth) {
        String name = settings.find(Catalog.PROFILE)
                .orElseThrow(() -> settings.error(
                        Catalog.PROFILE,
                        "this key is missing; add it, naming a profile's file or one of "
                                + String.join(", ", names())));
        if (isBuiltIn(name)) {
            return builtIn(name.toLowerCase(Locale.ROOT));
        }
        Path file = settings.path(Catalog.PROFILE);
        if (!Files.exists(file)) {
            throw settings.originOf(Catalog.PROFILE)
                    .error("'" + name + "' is neither a built-in profile (" + String.join(", ", names())
                            + ") nor a file (" + file + ")"
                            + (name.matches(".*[./].*") ? "; check the path" : Spelling.hint(name, names())));
        }
        if (depth > LONGEST_CHAIN) {
            throw settings.originOf(Catalog.PROFILE)
                    .error("profiles extend each other in a circle, or more than " + LONGEST_CHAIN
                            + " deep; remove an 'extends'");
        }
        return read(name, YamlReader.file(file), file.resolveSibling(""), catalog, depth);
    }

    private static Profile builtIn(String name) {
        Profile profile = BUILT_IN.get(name);
        if (profile == null) {
            profile = new Profile(name, "", List.of(), List.of(), null);
            for (String part : PARTS) {
                try (InputStream in = Profiles.class.getResourceAsStream(FOLDER + name + "/" + part + ".yaml")) {
                    if (in != null) {
                        Node root = YamlReader.document(
                                new String(in.readAllBytes(), StandardCharsets.UTF_8), name + "/" + part + ".yaml");
                        profile = profile.under(read(name, root, Path.of(""), Catalog.builtIn(), 0));
                    }
                } catch (IOException e) {
                    throw new UncheckedIOException(e);
                }
            }
            BUILT_IN.put(name, profile);
        }
        return profile;
    }

    private static Profile read(String name, Node root, Path folder, Catalog catalog, int depth) {
        if (root.entries("a profile").isEmpty()) {
            throw root.origin()
                    .error("this profile is empty; start it with 'extends: NAME', or with keys under 'cluster'");
        }
        List<Node.Entry> values = new ArrayList<>();
        for (Node.Entry entry : FormatKey.checked(root.entries("a profile"))) {
            String key = entry.key().toLowerCase(Locale.ROOT);
            if (!Set.of("name", "description", "extends", "calibration").contains(key)) {
                boolean full = key.equals("cluster") || key.startsWith("cluster.");
                values.add(full ? entry : entry.named("cluster." + entry.key()));
            }
        }
        List<Setting> settings =
                KeyWalk.flatten(catalog, values).stream().map(Profiles::sourced).toList();
        String description =
                root.child("description").map(Node::text).orElse("").strip();
        Profile own = new Profile(
                name, description, settings, root.child("calibration").stream().toList(), null);
        return root.child("extends")
                .map(base -> new Settings(List.of(Setting.stated(Catalog.PROFILE.name(), base)), folder, root.origin()))
                .map(base -> own.extending(of(base, catalog, depth + 1)))
                .orElse(own);
    }

    /** Reads {@code 400Gb/s} or {@code {value: 400Gb/s, datasheet: where}}. */
    private static Setting sourced(Node.Entry entry) {
        if (entry.key().equals(Catalog.PROFILE.name())) {
            throw entry.origin().error("a profile names its base in 'extends', at the top; move it there");
        }
        Optional<Node> value = entry.value().child("value");
        if (value.isEmpty()) {
            return new Setting(entry.key(), entry.value(), Basis.STATED, "", true);
        }
        Key<Basis> kind = Key.of("the source of " + entry.key(), Types.choice(Basis.class), "");
        List<Node.Entry> sources = entry.value().entries(entry.key()).stream()
                .filter(part -> !part.key().equalsIgnoreCase("value"))
                .toList();
        if (sources.size() != 1) {
            throw entry.origin()
                    .error(entry.key() + ": beside 'value', give one of datasheet, fitted, tuned or assumed");
        }
        Node.Entry source = sources.get(0);
        return new Setting(
                entry.key(),
                value.get(),
                kind.parse(new Node.Scalar(source.key(), source.origin())),
                source.value().text().strip(),
                true);
    }
}
