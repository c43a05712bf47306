package io.fabrictwin.validation.inventory;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** What some files say of a cluster. The first file to state a thing wins, and one that contradicts it gets a warning. */
final class Inventory {
    /** @param source the file that states it */
    record Stated<T>(T value, String source) {}

    final List<String> notes = new ArrayList<>();
    final List<String> warnings = new ArrayList<>();

    /** A communicator's channels, by whether it spans nodes. */
    final Map<Boolean, Stated<Integer>> channels = new TreeMap<>();

    /** By study key, as a profile writes them. */
    private final Map<String, Stated<String>> values = new TreeMap<>();

    @Nullable
    Stated<GpuModel> gpu;
    /** Stands in where no file names the GPU itself. */
    @Nullable
    Stated<GpuModel> generation;

    @Nullable
    Stated<NicKind> nic;

    @Nullable
    Stated<Integer> nics;

    /** The fewest hosts that share NVLink. A job may have used only some of a rack. */
    @Nullable
    Stated<Integer> hostsInDomain;

    void state(String key, String value, String source) {
        values.put(key, first(values.get(key), value, source, key));
    }

    <T> void state(Key<T> key, T value, String source) {
        state(key.name(), key.type().writer().apply(value), source);
    }

    <T> Stated<T> first(@Nullable Stated<T> earlier, T value, String source, String what) {
        if (earlier == null) {
            return new Stated<>(value, source);
        }
        String clash = source + " gives " + what + " as " + value + ", but " + earlier.source + " gives "
                + earlier.value + ", which is kept";
        if (!earlier.value.equals(value) && !warnings.contains(clash)) {
            warnings.add(clash);
        }
        return earlier;
    }

    <T> Optional<T> find(Key<T> key) {
        return Optional.ofNullable(values.get(key.name()))
                .map(stated -> key.parse(new Node.Scalar(stated.value, Origin.of(stated.source))));
    }

    Map<String, Stated<String>> values() {
        return values;
    }
}
