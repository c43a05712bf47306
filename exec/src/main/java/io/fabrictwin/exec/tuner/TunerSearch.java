package io.fabrictwin.exec.tuner;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.reports.analysis.Exploration;
import io.fabrictwin.reports.analysis.RunNames;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.predict.Predictions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds, at each size of a study, the best of the choices that a tuner file can make. */
public final class TunerSearch {
    private static final Set<String> CHANNEL_KEYS =
            Set.of("env.NCCL_MIN_NCHANNELS", "env.NCCL_MAX_NCHANNELS", "env.NCCL_MIN_CTAS", "env.NCCL_MAX_CTAS");
    private static final Set<String> CHOICE_KEYS = Stream.concat(
                    CHANNEL_KEYS.stream(), Stream.of("env.NCCL_ALGO", "env.NCCL_PROTO"))
            .collect(Collectors.toSet());
    private static final Set<String> SCOPE_KEYS =
            Set.of("workload.bytes", "workload.op", "workload.group.size", "cluster.nodes", "cluster.gpus_per_node");

    /** For a time that has no interval, since its profile was not fitted to anything like it. */
    private static final double UNCALIBRATED_PERCENT = 10;

    private record Timed(Point point, Row row) {
        double timeUs() {
            return row.get(Columns.TIME_US);
        }

        double uncertaintyPercent() {
            return row.find(Columns.TIME_US_LOW)
                    .map(low -> 100 * (1 - low / timeUs()))
                    .orElse(UNCALIBRATED_PERCENT);
        }
    }

    private final Map<TunerScope, NavigableMap<Long, List<Point>>> rivals = new LinkedHashMap<>();
    private final Set<String> choices;

    /** Refuses at once a study whose winners no tuner file could hold. */
    public TunerSearch(Study study) {
        Set<String> varied = new TreeSet<>(RunNames.varied(study.summary()));
        study.summary().sweep().stream()
                .filter(axis -> axis.values().size() == 1)
                .forEach(axis -> varied.remove(axis.key()));
        for (Point point : study.points()) {
            rivals.computeIfAbsent(TunerScope.of(point), scope -> new TreeMap<>())
                    .computeIfAbsent(facts(point).get(Columns.BYTES), bytes -> new ArrayList<>())
                    .add(point);
        }
        // Turning NVLS off is one more way to choose an algorithm, where it is what the rivals differ in.
        choices = new HashSet<>(CHOICE_KEYS);
        varied.stream().filter("env.NCCL_NVLS_ENABLE"::equals).forEach(choices::add);
        varied.removeAll(choices);
        varied.removeAll(SCOPE_KEYS);
        if (!varied.isEmpty()
                && rivals.values().stream()
                        .flatMap(sizes -> sizes.values().stream())
                        .anyMatch(points -> points.size() > 1)) {
            throw new BadInputException(
                    "--tuner-file: a tuner file chooses only the algorithm, the protocol and the channels, but this study also varies "
                            + String.join(", ", varied) + "; fix that with --set or --arm");
        }
    }

    /**
     * @param results of the study's points, with the search's verdicts
     * @param engine simulates the library's own choice and, in a study with no rivals, every other pair
     */
    public TunerFile run(List<PointResult> results, Engine engine, Batch batch) {
        Map<Row, Row> byCoordinates = results.stream()
                .collect(Collectors.toMap(
                        PointResult::coordinates, result -> result.rows().get(0)));
        List<Point> open = new ArrayList<>();
        Map<List<Point>, List<Point>> added = new HashMap<>();
        rivals.values().forEach(sizes -> sizes.values().forEach(points -> {
            added.put(points, additions(points));
            open.addAll(Objects.requireNonNull(added.get(points)));
        }));
        Map<Point, Row> simulated = new HashMap<>();
        Iterator<PointResult> fresh =
                batch.run(open, point -> Predictions.evaluate(point, engine)).iterator();
        open.forEach(point -> simulated.put(point, fresh.next().rows().get(0)));

        List<TunerFile.Part> parts = new ArrayList<>();
        rivals.forEach((scope, sizes) -> {
            List<SizeWinner> winners = new ArrayList<>();
            sizes.forEach((bytes, points) -> winner(
                            bytes,
                            Stream.concat(added.getOrDefault(points, List.of()).stream(), points.stream())
                                    .map(point -> new Timed(
                                            point,
                                            simulated.containsKey(point)
                                                    ? simulated.get(point)
                                                    : byCoordinates.getOrDefault(point.coordinates(), Row.EMPTY)))
                                    .toList())
                    .ifPresent(winners::add));
            Point own = sizes.firstEntry().getValue().get(0).without(choices);
            if (!winners.isEmpty()) {
                parts.add(new TunerFile.Part(
                        scope, winners, new SizeRanges(bytes -> ownAt(own, bytes), winners).lines()));
            }
        });
        if (parts.isEmpty()) {
            throw new BadInputException(
                    "--tuner-file: the library's own choice has no time at any size of this study; “twin simulate” says why");
        }
        return new TunerFile(parts);
    }

    /** The library's own choice comes first. */
    private List<Point> additions(List<Point> points) {
        Point own = points.get(0).without(choices);
        Stream<Point> pairs = points.size() > 1
                ? Stream.empty()
                : Tuning.everyPair().stream().map(own::assigning).filter(point -> possible(point)
                        .isPresent());
        Set<Optional<Tuning>> seen = new HashSet<>(Set.of(Tuning.of(facts(own))));
        return Stream.concat(Stream.of(own), pairs.filter(point -> seen.add(Tuning.of(facts(point)))))
                .toList();
    }

    private static Optional<SizeWinner> winner(long bytes, List<Timed> trials) {
        Timed own = trials.get(0);
        if (own.row().find(Columns.TIME_US).isEmpty()) {
            return Optional.empty();
        }
        Tuning ownTuning = Tuning.of(own.row()).orElse(Tuning.UNASKED);
        Timed best = trials.stream()
                .filter(trial -> trial == own || (Tuning.of(own.row()).isPresent() && isEligible(trial.row())))
                .min(Comparator.comparingDouble(Timed::timeUs))
                .orElseThrow();
        long channels = best.row().find(Collective.CHANNELS).orElse(0L);
        long usual = facts(best.point().without(CHANNEL_KEYS))
                .find(Collective.CHANNELS)
                .orElse(0L);
        return Optional.of(new SizeWinner(
                bytes,
                ownTuning,
                own.timeUs(),
                Tuning.of(best.row()).orElse(ownTuning).on(channels == usual ? 0 : channels),
                best.timeUs(),
                Math.max(own.uncertaintyPercent(), best.uncertaintyPercent()),
                channels > usual ? "needs NCCL_MIN_NCHANNELS=" + channels : ""));
    }

    /** These are the library's own algorithms, so one that was too large to prove may still win. One that fails may not. */
    private static boolean isEligible(Row row) {
        return row.find(Columns.TIME_US).isPresent()
                && Tuning.of(row).isPresent()
                && row.get(Columns.STATUS).compareTo(Status.UNKNOWN) <= 0
                && !row.find(Exploration.VERDICT).equals(Optional.of(Exploration.FAILS_ELSEWHERE));
    }

    private static Optional<Tuning> ownAt(Point own, long bytes) {
        return possible(own.with(WorkloadKeys.BYTES.name(), String.valueOf(bytes)))
                .map(row -> Tuning.of(row).orElse(Tuning.UNASKED));
    }

    private static Optional<Row> possible(Point point) {
        try {
            return Optional.of(facts(point));
        } catch (BadInputException unavailable) {
            return Optional.empty();
        }
    }

    /** The library's choice is known without simulating. */
    private static Row facts(Point point) {
        return point.plan().jobs().get(0).facts();
    }
}
