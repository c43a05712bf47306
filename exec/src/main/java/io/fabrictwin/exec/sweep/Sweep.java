package io.fabrictwin.exec.sweep;

import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import java.time.Duration;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.DoubleAdder;
import java.util.function.BiConsumer;
import java.util.function.DoubleConsumer;
import java.util.function.Function;
import java.util.function.ToDoubleFunction;

/** Evaluates points on several threads. The results keep the points' order, and an interrupt cancels the rest. */
public final class Sweep {
    /** So little work is quicker to redo than to write down. */
    private static final Duration BRIEF = Duration.ofSeconds(1);

    private static final Duration BETWEEN_UPDATES = Duration.ofMillis(250);

    /** The least that a point weighs, in seconds: compiling it and keeping its result. */
    private static final double LEAST_WORK = 0.005;

    private final Function<Point, PointResult> evaluator;
    private final ToDoubleFunction<Point> seconds;
    private final int threads;
    private final Progress progress;

    public Sweep(Function<Point, PointResult> evaluator, int threads, Progress progress) {
        this(evaluator, threads, progress, point -> 1);
    }

    private Sweep(
            Function<Point, PointResult> evaluator, int threads, Progress progress, ToDoubleFunction<Point> seconds) {
        this.seconds = seconds;
        this.evaluator = evaluator;
        this.threads = threads;
        this.progress = progress;
    }

    /** The same sweep, whose progress weighs each point by the time that it is expected to take. */
    public Sweep weighedBy(ToDoubleFunction<Point> seconds) {
        return new Sweep(evaluator, threads, progress, seconds);
    }

    public List<PointResult> run(List<Point> points) {
        return run(points, Map.of(), false, (point, result) -> {});
    }

    /** Skips the points that the journal holds, and adds each new one to it. */
    public List<PointResult> resume(List<Point> points, Journal journal) {
        return run(points, finished(points, journal), false, journal::add);
    }

    /** As {@link #resume}, for a caller that writes the results next. Only a sweep that goes on for long adds any. */
    public List<PointResult> complete(List<Point> points, Journal journal) {
        return run(points, finished(points, journal), true, journal::add);
    }

    private Map<Point, PointResult> finished(List<Point> points, Journal journal) {
        Map<Point, PointResult> finished = journal.finished(points);
        if (!finished.isEmpty()) {
            progress.resumed(finished.size(), points.size());
        }
        return finished;
    }

    private double work(Point point) {
        return LEAST_WORK + seconds.applyAsDouble(point);
    }

    /** Adds the point's work to the total as it goes. The total never falls, though an engine may start again. */
    private PointResult evaluate(Point point, DoubleAdder worked) {
        double[] counted = {0};
        DoubleConsumer count = reported -> {
            double share = Math.min(1, reported);
            worked.add(Math.max(0, share - counted[0]) * work(point));
            counted[0] = Math.max(counted[0], share);
        };
        PointResult result = WorkMeter.watch(count, () -> evaluator.apply(point));
        count.accept(1);
        return result;
    }

    private List<PointResult> run(
            List<Point> points,
            Map<Point, PointResult> finished,
            boolean sparing,
            BiConsumer<Point, PointResult> keep) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, task -> {
            Thread thread = new Thread(task, "sweep");
            thread.setDaemon(true);
            return thread;
        });
        Map<Point, PointResult> results = new HashMap<>(finished);
        try {
            var completions = new ExecutorCompletionService<Map.Entry<Point, PointResult>>(pool);
            List<Point> left = points.stream()
                    .filter(point -> !finished.containsKey(point))
                    .toList();
            double work = left.stream().mapToDouble(this::work).sum();
            DoubleAdder worked = new DoubleAdder();
            left.forEach(point -> completions.submit(() -> Map.entry(point, evaluate(point, worked))));
            long keepFrom = System.nanoTime() + (sparing ? BRIEF.toNanos() : 0);
            Map<Point, PointResult> unkept = new LinkedHashMap<>();
            while (results.size() < points.size()) {
                Future<Map.Entry<Point, PointResult>> done =
                        completions.poll(BETWEEN_UPDATES.toNanos(), TimeUnit.NANOSECONDS);
                if (done != null) {
                    Map.Entry<Point, PointResult> next = done.get();
                    unkept.put(next.getKey(), next.getValue());
                    results.put(next.getKey(), next.getValue());
                }
                if (System.nanoTime() - keepFrom >= 0 && !(sparing && results.size() == points.size())) {
                    unkept.forEach(keep);
                    unkept.clear();
                }
                progress.update(results.size(), points.size(), worked.sum() / work);
            }
            return points.stream()
                    .map(point -> Objects.requireNonNull(results.get(point)))
                    .toList();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new CancellationException("the sweep was cancelled");
        } catch (ExecutionException e) {
            if (e.getCause() instanceof Error error) {
                throw error;
            }
            throw e.getCause() instanceof RuntimeException failure ? failure : new IllegalStateException(e);
        } finally {
            pool.shutdownNow();
        }
    }
}
