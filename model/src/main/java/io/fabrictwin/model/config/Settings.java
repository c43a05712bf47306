package io.fabrictwin.model.config;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * The values of one point of a study, read through typed {@link Key}s.
 *
 * <p>It records which keys were read: a setting that nothing read cannot have affected the plan, and gets a warning. So
 * read a key only where it matters, and only while compiling. Not thread-safe.
 */
@Api({"get", "find"})
public final class Settings {
    private final Map<String, Setting> values = new LinkedHashMap<>();
    private final Map<String, Key<?>> read = new LinkedHashMap<>();
    private final Path folder;
    private final Origin origin;

    /**
     * @param layers later ones win
     * @param folder what relative paths start from
     * @param origin the study, blamed for what is missing
     */
    public Settings(Collection<Setting> layers, Path folder, Origin origin) {
        layers.forEach(setting -> values.put(setting.key(), setting));
        this.folder = folder;
        this.origin = origin;
    }

    /** The value, else the key's default, else an error that asks for it. */
    public <T> T get(Key<T> key) {
        return find(key).orElseGet(() -> {
            String fallback = key.fallback();
            if (fallback == null) {
                throw origin.error(key.name() + " is missing (" + key.type().description() + "); add it. " + key.doc());
            }
            return key.parse(
                    key.type().shape() == ValueType.Shape.LIST
                            ? YamlReader.argument(fallback, "default")
                            : new Node.Scalar(fallback, origin));
        });
    }

    /** The value if the study or its profile gives one. The key's default is not consulted. */
    public <T> Optional<T> find(Key<T> key) {
        read.put(key.name(), key);
        return setting(key.name()).map(setting -> key.parse(setting.value()));
    }

    /** Relative to the study; a path typed as an argument may also be relative to the working folder. */
    public Path path(Key<String> key) {
        try {
            Path typed = Path.of(get(key));
            Path besideStudy = folder.resolve(typed);
            return originOf(key).line() == 0 && !Files.exists(besideStudy) && Files.exists(typed) ? typed : besideStudy;
        } catch (InvalidPathException e) {
            throw error(key, "not a path: " + e.getReason());
        }
    }

    /** An error that points at where the key was set. */
    public BadInputException error(Key<?> key, String message) {
        return originOf(key).error(key.name() + ": " + message);
    }

    public Origin originOf(Key<?> key) {
        return setting(key.name()).map(setting -> setting.value().origin()).orElse(origin);
    }

    /** Looks without counting the key as read. */
    public Optional<Setting> setting(String name) {
        return Optional.ofNullable(values.get(name));
    }

    public List<Setting> all() {
        return List.copyOf(values.values());
    }

    public List<Key<?>> keysRead() {
        return List.copyOf(read.values());
    }

    /** These settings with others laid over them. What the copy reads is not counted here. */
    public Settings with(Collection<Setting> overrides) {
        return new Settings(
                Stream.concat(values.values().stream(), overrides.stream()).toList(), folder, origin);
    }
}
