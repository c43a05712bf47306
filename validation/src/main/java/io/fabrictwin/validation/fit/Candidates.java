package io.fabrictwin.validation.fit;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.validation.pairing.MeasuredPoint;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.ToDoubleFunction;
import java.util.regex.Pattern;

/** Finds the parameters that a calibration may move. */
final class Candidates {
    private static final String CLUSTER = "cluster.";
    private static final String EXECUTOR = "cluster.executor.";
    private static final List<String> LIBRARY =
            List.of("cluster.collectives.", "cluster.gin.", "cluster.proxy.", "cluster.generic_ib.", "cluster.mpi.");

    /** A cost is too small to matter at this share of the quickest measurement. */
    private static final double GRAIN = 0.01;
    /** A collective's log cannot tell the NIC's and the GPU's parts from the library's, so of those only the links are tried. */
    private static final Pattern OF_COLLECTIVES =
            Pattern.compile("cluster\\.(collectives\\..*|interconnect\\.rate|nic\\.(port_rate|latency)|network\\..*)");

    private static final Set<Key<?>> LINKS =
            Set.of(Nic.PORT_RATE, Nic.PCIE_RATE, Gpu.PCIE_RATE, Gpu.MEMORY_RATE, Interconnect.RATE);
    /** A payload rate that was fitted or assumed is at least four fifths of its link's own. */
    private static final double HEADROOM = 1.25;

    private final List<MeasuredPoint> rows;
    private final List<Settings> settings;
    private final boolean executor;
    private final Map<String, Key<?>> used = new LinkedHashMap<>();

    Candidates(Pairing pairing) {
        rows = pairing.rows();
        settings = pairing.points().stream().map(Point::settings).toList();
        pairing.points().forEach(point -> point.keysUsed().forEach(key -> used.putIfAbsent(key.name(), key)));
        executor = isExecutor(rows.get(0));
        rows.stream().filter(row -> isExecutor(row) != executor).findFirst().ifPresent(row -> {
            throw row.measurement()
                    .origin()
                    .error(
                            "rows from `run` and rows from a library or benchmark have overheads of their own, and one fit"
                                    + " never mixes them; calibrate on one kind, then on the other with the saved profile");
        });
    }

    private static boolean isExecutor(MeasuredPoint row) {
        return row.point().settings().get(Transports.POSTER) == Transports.Poster.EXECUTOR;
    }

    List<Parameter> all() {
        boolean collectives = !executor && rows.stream().allMatch(MeasuredPoint::isCollective);
        return used.values().stream()
                .filter(key -> obstacle(key).isEmpty()
                        && (!collectives || OF_COLLECTIVES.matcher(key.name()).matches()))
                .map(key -> parameter(key, false))
                .toList();
    }

    /** @param names with or without {@code cluster.}, in any letter case */
    List<Parameter> named(List<String> names) {
        Catalog catalog = Catalog.builtIn();
        Map<String, Parameter> parameters = new LinkedHashMap<>();
        for (String typed : names) {
            Origin origin = Origin.of("--fit " + typed);
            Point point = rows.get(0).point();
            Key<?> key = point.key(typed.strip())
                    .or(() -> point.key(CLUSTER + typed.strip()))
                    .orElseThrow(() -> origin.error("no such key" + Spelling.hint(typed, catalog.names())));
            obstacle(key).ifPresent(obstacle -> {
                throw origin.error(obstacle);
            });
            parameters.put(key.name(), parameter(key, true));
        }
        return List.copyOf(parameters.values());
    }

    private Optional<String> obstacle(Key<?> key) {
        if (!key.name().startsWith(CLUSTER) || Parameter.Scale.of(key).isEmpty()) {
            return Optional.of("only a cluster's times, rates and efficiencies can be fitted; set this key instead");
        }
        if (executor && LIBRARY.stream().anyMatch(key.name()::startsWith)) {
            return Optional.of(
                    "these rows are from `run`, and say nothing of a library's costs; fit those under cluster.executor");
        }
        if (valueOf(key, settings.get(0)).isEmpty()) {
            return Optional.of("it has no value to start from; give one with --set");
        }
        return settings.stream().map(each -> valueOf(key, each)).distinct().count() > 1
                ? Optional.of(
                        "it differs from one measured point to another, so it has no one value to fit; leave it out")
                : Optional.empty();
    }

    private static Optional<Number> valueOf(Key<?> key, Settings settings) {
        return key.fallback() == null && settings.setting(key.name()).isEmpty()
                ? Optional.empty()
                : Optional.of((Number) settings.get(key));
    }

    private Parameter parameter(Key<?> key, boolean named) {
        Parameter.Scale scale = Parameter.Scale.of(key).orElseThrow();
        double start = scale.cost(valueOf(key, settings.get(0)).orElseThrow());
        return new Parameter(
                key.name(), scale, start, start, floor(key, start, named), "", grain(scale), held(key, scale));
    }

    /** A parameter of one profile's file, which every point that inherits it shares. */
    Optional<Parameter> shared(String owner, String name, Node start) {
        Key<?> key = used.get(name);
        if (key == null) {
            return Optional.empty();
        }
        Parameter.Scale scale =
                Parameter.Scale.of(key).orElseThrow(() -> start.origin().error(name + " cannot be fitted"));
        double from = scale.cost((Number) key.parse(start));
        return settings.stream()
                .filter(each -> each.setting(name)
                        .filter(own -> own.value().origin().source().equals(owner))
                        .isPresent())
                .findFirst()
                .map(each -> new Parameter(
                        name,
                        scale,
                        from,
                        scale.cost((Number) each.get(key)),
                        LINKS.contains(key) ? from / HEADROOM : 0,
                        owner,
                        grain(scale),
                        ""));
    }

    private double grain(Parameter.Scale scale) {
        return GRAIN
                * switch (scale) {
                    case TIME -> least(row -> micros(row) * Time.US);
                    case RATE -> least(row -> micros(row) * 1e-6 / (row.bytes() > 0 ? row.bytes() : Size.GIB));
                    case EFFICIENCY, FACTOR -> 0;
                };
    }

    /** No link is fitted above the rate that its profile states. With --fit, one that the study gives is only a start. */
    private double floor(Key<?> key, double start, boolean named) {
        Optional<Setting> setting = settings.get(0).setting(key.name());
        if (!LINKS.contains(key)
                || setting.isEmpty()
                || (named && !setting.get().inherited())) {
            return 0;
        }
        if (setting.get().basis() == Basis.DATASHEET
                || setting.get().basis() == Basis.STATED
                || setting.get().source().equals(ProfileFile.GIVEN)) {
            return start;
        }
        return named || key.equals(Nic.PORT_RATE) ? 0 : start / HEADROOM;
    }

    private double least(ToDoubleFunction<MeasuredPoint> figure) {
        return rows.stream().mapToDouble(figure).min().orElseThrow();
    }

    private static double micros(MeasuredPoint row) {
        return row.timeUs().orElseThrow();
    }

    private String held(Key<?> key, Parameter.Scale scale) {
        Optional<Setting> setting = settings.get(0).setting(key.name());
        if (setting.filter(own -> !own.inherited()).isPresent()) {
            return "the study sets it";
        }
        if (setting.filter(own -> own.basis() == Basis.DATASHEET).isPresent()) {
            return "it is from a datasheet";
        }
        if (LINKS.contains(key)
                && setting.filter(own -> own.basis() == Basis.STATED).isPresent()) {
            return "the profile states it";
        }
        if (scale == Parameter.Scale.FACTOR) {
            return "it is part of the cluster's design";
        }
        // Otherwise the executor's overheads would pass for the hardware's.
        return executor && scale == Parameter.Scale.TIME && !key.name().startsWith(EXECUTOR)
                ? "the executor's own costs come first"
                : "";
    }
}
