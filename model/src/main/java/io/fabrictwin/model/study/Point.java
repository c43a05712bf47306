package io.fabrictwin.model.study;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.StudySummary.Parameter;
import java.lang.ref.SoftReference;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** One arm at one combination of the sweep. Immutable, and safe to share between threads. */
@Api({"arm", "label", "coordinates", "with", "evaluate"})
public final class Point {
    private final Study study;
    private final String arm;
    private final List<Setting> stated;
    private final List<Setting> swept;
    /** Soft, so that a large sweep does not hold every plan. */
    private SoftReference<@Nullable Compilation> compiled = new SoftReference<>(null);

    Point(Study study, String arm, List<Setting> stated, List<Setting> swept) {
        this.study = study;
        this.arm = arm;
        this.stated = stated;
        this.swept = swept;
    }

    public String arm() {
        return arm;
    }

    /** The arm and the swept keys, as cells of results.csv. */
    public Row coordinates() {
        Row row = Row.EMPTY.with(Columns.ARM, arm);
        for (Setting setting : swept) {
            row = row.with(
                    Columns.swept(setting.key()),
                    key(setting.key())
                            .map(key -> key.cell(setting.value()))
                            .orElse(setting.value().text()));
        }
        return row;
    }

    public String label() {
        return Stream.concat(
                        Stream.of(arm),
                        swept.stream()
                                .map(setting ->
                                        setting.key() + "=" + setting.value().text()))
                .collect(Collectors.joining(", "));
    }

    /** This point with one key changed, the value written as a user would write it. */
    public Point with(String key, String value) {
        return with(List.of(Setting.stated(key, value, key + "=" + value)));
    }

    /** This point with {@code KEY=VALUE} assignments, as {@code --set} takes them. None may be a sweep. */
    public Point assigning(List<String> assignments) {
        return with(assignments.stream()
                .flatMap(assignment -> StudyFile.entries(assignment, study.catalog()).stream())
                .map(entry -> Setting.stated(entry.key(), entry.value()))
                .toList());
    }

    /** This point with keys changed. Its coordinates follow where those keys are swept. */
    public Point with(List<Setting> overrides) {
        List<Setting> moved = swept.stream()
                .map(own -> overrides.stream()
                        .filter(setting -> setting.key().equals(own.key()))
                        .reduce(own, (first, last) -> last))
                .toList();
        return new Point(
                study, arm, Stream.concat(stated.stream(), overrides.stream()).toList(), moved);
    }

    /** This point as if the study had never set these keys. */
    public Point without(Set<String> keys) {
        Predicate<Setting> kept = setting -> !keys.contains(setting.key());
        return new Point(
                study,
                arm,
                stated.stream().filter(kept).toList(),
                swept.stream().filter(kept).toList());
    }

    public Profile profile() {
        return study.profile(study.settings(layers()));
    }

    /** A fresh view of every value, the profile's included. */
    public Settings settings() {
        Map<String, Setting> values = new LinkedHashMap<>();
        for (Setting setting :
                Stream.concat(profile().settings().stream(), layers().stream()).toList()) {
            int dot = setting.key().lastIndexOf('.');
            String parent = dot < 0 ? "" : setting.key().substring(0, dot);
            boolean entry = KeyWalk.takesMapping(study.catalog(), parent)
                    && study.catalog().declarations(setting.key()).isEmpty();
            values.put(
                    entry ? parent : setting.key(), entry ? withEntry(parent, values.get(parent), setting) : setting);
        }
        return study.settings(List.copyOf(values.values()));
    }

    private static Setting withEntry(String parent, @Nullable Setting mapping, Setting entry) {
        Origin origin = entry.value().origin();
        Map<String, Node.Entry> entries = new LinkedHashMap<>();
        if (mapping != null) {
            mapping.value().entries(parent).forEach(old -> entries.put(old.key(), old));
        }
        String name = entry.key().substring(parent.length() + 1);
        entries.put(name, new Node.Entry(name, origin, entry.value()));
        return Setting.stated(parent, new Node.Mapping(List.copyOf(entries.values()), origin));
    }

    private List<Setting> layers() {
        return Stream.concat(stated.stream(), swept.stream()).toList();
    }

    /** The key of this name as this point's workload reads it. */
    public Optional<Key<?>> key(String name) {
        Catalog catalog = study.catalog();
        Settings own = study.settings(layers());
        return Catalog.jobOf(name)
                .map(job -> Compilation.ofJob(own, job))
                .orElse(own)
                .find(catalog.kind())
                .flatMap(workload -> catalog.declaration(name, workload))
                .or(() -> catalog.declarations(name).stream().findFirst());
    }

    /** The keys that compiling this point read, and that can affect its plan. */
    public List<Key<?>> keysUsed() {
        return compiled().used();
    }

    /** Every value that the plan depends on or the study states, with its source. */
    public List<Parameter> parameters() {
        Compilation compilation = compiled();
        Settings settings = settings();
        Stream<Parameter> given = settings.all().stream()
                .filter(setting ->
                        !setting.inherited() || compilation.effective().contains(setting.key()))
                .map(Point::parameter);
        Stream<Parameter> defaults = compilation.used().stream()
                .filter(key -> settings.setting(key.name()).isEmpty())
                .flatMap(key -> Stream.ofNullable(key.fallback())
                        .map(value -> new Parameter(key.name(), value, Basis.STATED, "default")));
        return Stream.concat(given, defaults).distinct().toList();
    }

    static Parameter parameter(Setting setting) {
        return new Parameter(setting.key(), setting.value().text(), setting.basis(), setting.source());
    }

    public Plan plan() {
        return compiled().plan();
    }

    public PointResult evaluate(Engine engine) {
        return new PointResult(coordinates(), label(), ask(plan -> engine.replicate(plan, this::planWithSeed)
                .withNotes(plan.notes())));
    }

    private Plan planWithSeed(long seed) {
        return with(Noise.SEED.name(), Long.toString(seed)).plan();
    }

    /** Puts a question about the plan to an engine. The engine knows no points, so this names the one that it refuses. */
    public <T> T ask(Function<Plan, T> question) {
        Plan plan = plan();
        try {
            return question.apply(plan);
        } catch (BadInputException refusal) {
            String where = swept.isEmpty() && study.arms().size() == 1 ? "" : ", at the point '" + label() + "'";
            throw new BadInputException(study.file() + where + ": " + refusal.getMessage(), refusal);
        }
    }

    synchronized Compilation compiled() {
        Compilation compilation = compiled.get();
        if (compilation == null) {
            compilation = Compilation.of(settings(), study.catalog());
            compiled = new SoftReference<>(compilation);
        }
        return compilation;
    }
}
