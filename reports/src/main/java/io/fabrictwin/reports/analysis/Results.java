package io.fabrictwin.reports.analysis;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.reports.text.ShortNames;
import io.fabrictwin.reports.text.Unit;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The rows of some runs of one kind of workload, merged. */
public final class Results {
    private static final int LONGEST_NAME = 64;

    private final List<Run> runs;
    private final List<Dimension> dimensions = new ArrayList<>();
    private final List<Reading> readings = new ArrayList<>();
    private final Optional<String> rivalry;
    private final Map<Source, List<Reading>> bySource;
    private final List<Series> series;
    private final boolean seedSpread;
    private final IdentityHashMap<Run, RunNames.Name> tags = new IdentityHashMap<>();
    private final Map<Series, String> shortNames = new HashMap<>();
    private final Map<Series, Integer> colours = new HashMap<>();

    /** Each arm is compared with its namesake in {@code baseline}, which may be empty. */
    public Results(List<Run> baseline, List<Run> current) {
        runs = Stream.concat(current.stream(), baseline.stream()).toList();
        rivalry = rivalry(current);
        findDimensions();
        baseline.forEach(run -> add(run, Series.BASELINE));
        List<RunNames.Name> names = RunNames.of(current);
        for (int i = 0; i < current.size(); i++) {
            add(current.get(i), names.get(i).tag());
            tags.put(current.get(i), names.get(i));
        }
        seedSpread = readings.stream().map(Reading::row).anyMatch(row -> !row.find(Columns.TIME_US_MIN)
                .equals(row.find(Columns.TIME_US_MAX)));
        bySource = group(readings, Reading::source);
        List<Series> met = readings.stream().map(Reading::series).distinct().toList();
        Map<String, List<Series>> byArm =
                met.stream().collect(Collectors.groupingBy(Series::arm, LinkedHashMap::new, Collectors.toList()));
        // A ranked run lists its rows best first, but an arm keeps its place and colour from the study.
        Map<String, Integer> declared = new HashMap<>();
        study().arms().forEach(arm -> declared.putIfAbsent(arm.name(), declared.size()));
        series = byArm.values().stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingInt(each -> declared.getOrDefault(each.arm(), declared.size())))
                .toList();
        series.forEach(each -> colours.putIfAbsent(unpinned(each), colours.size()));
        List<String> brief = ShortNames.of(series.stream().map(Series::name).toList(), LONGEST_NAME);
        series.forEach(each -> shortNames.put(each, brief.get(shortNames.size())));
    }

    /** Runs of different workloads cannot be compared, so each kind stands apart. A bare table joins the first. */
    public static <T> List<List<T>> byWorkload(List<T> items, Function<T, Run> run) {
        String first = items.stream()
                .flatMap(item -> kind(run.apply(item)).stream())
                .findFirst()
                .orElse("");
        return List.copyOf(items.stream()
                .collect(Collectors.groupingBy(
                        item -> kind(run.apply(item)).orElse(first), LinkedHashMap::new, Collectors.toList()))
                .values());
    }

    public List<Run> runs() {
        return runs;
    }

    /** The study that the report is about: the first that is more than a table of measurements. */
    public StudySummary study() {
        return runs.stream()
                .filter(run -> !run.engine().equals("imported"))
                .findFirst()
                .orElse(runs.get(0))
                .study();
    }

    /** A key's value as the study writes it, if every point of every run that has the key agrees. */
    public Optional<String> fixedValue(String key) {
        List<String> values = runs.stream()
                .flatMap(run -> RunNames.value(run, key).stream())
                .distinct()
                .toList();
        boolean varied =
                runs.stream().anyMatch(run -> RunNames.varied(run.study()).contains(key));
        return varied || values.size() != 1 ? Optional.empty() : Optional.of(values.get(0));
    }

    public List<Dimension> dimensions() {
        return dimensions;
    }

    public List<Series> series() {
        return series;
    }

    /** The same in every chart; a baseline shares its arm's. */
    public int colour(Series of) {
        return colours.getOrDefault(unpinned(of), 0);
    }

    public List<Reading> readings() {
        return readings;
    }

    public List<Reading> from(Source source) {
        return bySource.getOrDefault(source, List.of());
    }

    /** The rows that conclusions on speed rest on: the simulated ones, or else the measured. */
    public List<Reading> leading() {
        return from(from(Source.SIMULATED).isEmpty() ? Source.MEASURED : Source.SIMULATED);
    }

    /** Whether seeds gave some point different times. The charts then shade that spread. */
    public boolean hasSeedSpread() {
        return seedSpread;
    }

    public Optional<Dimension> size() {
        return dimensions.stream().filter(Dimension::isSize).findFirst();
    }

    /** Bandwidth where sizes are swept, and bus bandwidth if every row has it; otherwise time. */
    public Metric mainMetric() {
        List<Row> timed =
                readings.stream().filter(Reading::isTimed).map(Reading::row).toList();
        if (size().isEmpty()
                || timed.stream().noneMatch(row -> Metric.BANDWIDTH.of(row).isPresent())) {
            return Metric.TIME;
        }
        boolean bus = timed.stream()
                        .allMatch(row -> Metric.BUS_BANDWIDTH.of(row).isPresent())
                && timed.stream().anyMatch(row -> !Metric.BUS_BANDWIDTH.of(row).equals(Metric.BANDWIDTH.of(row)));
        return bus ? Metric.BUS_BANDWIDTH : Metric.BANDWIDTH;
    }

    /** "64 MiB, nodes = 4"; empty without a sweep. */
    public String describe(List<String> at) {
        return describe(at, dimensions);
    }

    public static String describe(List<String> at, List<Dimension> some) {
        return Words.join(
                ", ",
                some.stream().map(each -> each.describe(at.get(each.index()))).toArray(String[]::new));
    }

    /** " at 64 MiB", to end a clause with. */
    public String where(List<String> at) {
        return describe(at).isEmpty() ? "" : " at " + describe(at);
    }

    /** A reading's series and place, leaving out what tells nothing. */
    public String label(Reading reading) {
        String place = Words.join(
                ", ",
                dimensions.stream().map(each -> each.brief(each.cell(reading))).toArray(String[]::new));
        String label = Words.join(", ", name(reading.series()), place);
        return label.isEmpty() ? study().name() : label;
    }

    /** Empty for the unnamed arm of a study that has no other. */
    public String name(Series of) {
        return series.size() == 1 && of.name().equals(Series.ONLY_ARM) ? "" : shortName(of);
    }

    /** For charts and tables. Sentences and the table of arms have the whole name. */
    public String shortName(Series of) {
        return shortNames.getOrDefault(of, of.name());
    }

    /** The simulated series that a measurement is set against. */
    Series partner(Reading measured) {
        return new Series(
                measured.series().arm(),
                Objects.requireNonNull(tags.get(measured.run())).partner());
    }

    /** The runs that were simulated or checked, without a baseline. */
    public List<Run> modelled() {
        return runs.stream()
                .filter(run -> tags.containsKey(run) && Source.of(run.engine()) != Source.MEASURED)
                .toList();
    }

    /** Who a sentence is about. */
    public String subject(Series of) {
        return name(of).isEmpty() ? "the workload" : of.quoted();
    }

    public static <K> Map<K, List<Reading>> group(List<Reading> readings, Function<Reading, K> key) {
        return readings.stream().collect(Collectors.groupingBy(key, LinkedHashMap::new, Collectors.toList()));
    }

    /** In a study with one arm, a swept policy or variable holds the rivals, so its values stand for arms. */
    private static Optional<String> rivalry(List<Run> runs) {
        return runs.stream()
                                .flatMap(run -> run.study().arms().stream())
                                .map(StudySummary.Arm::name)
                                .distinct()
                                .count()
                        > 1
                ? Optional.empty()
                : runs.stream()
                        .flatMap(run -> run.study().sweep().stream())
                        .filter(axis -> Catalog.isChoice(axis.key()))
                        .filter(axis -> axis.values().size() > 1
                                && axis.values().stream().noneMatch(value -> value.matches("\\d.*")))
                        .map(StudySummary.Axis::key)
                        .findFirst();
    }

    private String arm(Run run, PointResult point, Row row) {
        return rivalry.map(key -> cell(run, point, row, key))
                .filter(cell -> !cell.isEmpty())
                .map(cell -> Words.shortKey(rivalry.orElseThrow()) + " = " + cell)
                .orElseGet(() -> row.find(Columns.ARM).orElse(Series.ONLY_ARM));
    }

    private static Optional<String> kind(Run run) {
        return run.engine().equals("imported") ? Optional.empty() : RunNames.value(run, "workload.kind");
    }

    private static Series unpinned(Series of) {
        return of.isBaseline() ? new Series(of.arm(), "") : of;
    }

    private void findDimensions() {
        Map<String, Unit> units = new LinkedHashMap<>();
        for (Run run : runs) {
            run.study()
                    .sweep()
                    .forEach(axis -> units.putIfAbsent(Columns.swept(axis.key()).name(), unit(axis)));
        }
        runs.stream()
                .flatMap(run -> run.points().stream())
                .flatMap(point -> point.coordinates().cells().keySet().stream())
                .forEach(column -> units.putIfAbsent(column, Unit.ofColumn(column)));
        units.putIfAbsent(Columns.JOB.name(), Unit.PLAIN);
        units.remove(Columns.ARM.name());
        rivalry.ifPresent(units::remove);
        units.forEach((column, unit) -> {
            Set<String> cells = new LinkedHashSet<>();
            for (Run run : runs) {
                run.points()
                        .forEach(point ->
                                point.outcome().rows().forEach(row -> cells.add(cell(run, point, row, column))));
            }
            cells.remove("");
            if (cells.size() > 1) {
                dimensions.add(Dimension.of(dimensions.size(), column, unit, cells));
            }
        });
    }

    private void add(Run run, String tag) {
        for (PointResult point : run.points()) {
            for (Row row : point.rows()) {
                readings.add(new Reading(
                        run,
                        point,
                        row,
                        Source.of(row.find(Columns.ENGINE).orElse(run.engine())),
                        new Series(arm(run, point, row), tag),
                        dimensions.stream()
                                .map(each -> cell(run, point, row, each.column()))
                                .toList()));
            }
        }
    }

    /** A run that did not sweep a key stands at the value that its study gives it. */
    private static String cell(Run run, PointResult point, Row row, String column) {
        return point.coordinates()
                .find(Column.text(column))
                .or(() -> row.find(Column.text(column)))
                .or(() -> RunNames.value(run, column).map(value -> asCell(column, value)))
                .orElse("");
    }

    private static String asCell(String key, String value) {
        List<Key<?>> declared = Catalog.builtIn().declarations(key);
        return declared.size() == 1
                        && declared.get(0).type().shape() != ValueType.Shape.LIST
                        && declared.get(0).type().shape() != ValueType.Shape.MAPPING
                ? declared.get(0).cell(new Node.Scalar(value, Origin.of("run.json")))
                : value;
    }

    private static Unit unit(StudySummary.Axis axis) {
        return switch (axis.shape()) {
            case SIZE -> Unit.BYTES;
            case TIME -> Unit.MICROSECONDS;
            case RATE ->
                axis.values().stream().anyMatch(value -> value.matches(".*(b/s|bps|bit/s)"))
                        ? Unit.LINE_RATE
                        : Unit.BYTES_PER_S;
            default -> Unit.PLAIN;
        };
    }
}
