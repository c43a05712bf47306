package io.fabrictwin.exec.sweep;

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
import java.util.function.BiConsumer;
import java.util.function.Function;

/** Evaluates points on several threads. The results keep the points' order, and an interrupt cancels the rest. */
public final class Sweep {
    private final Function<Point, PointResult> evaluator;
    private final int threads;
    private final Progress progress;

    public Sweep(Function<Point, PointResult> evaluator, int threads, Progress progress) {
        this.evaluator = evaluator;
        this.threads = threads;
        this.progress = progress;
    }

    public List<PointResult> run(List<Point> points) {
        return run(points, Map.of(), Duration.ZERO, (point, result) -> {});
    }

    /** Skips the points that the journal holds, and adds each new one to it. */
    public List<PointResult> resume(List<Point> points, Journal journal) {
        return resume(points, journal, Duration.ZERO);
    }

    /** @param brief a sweep that ends within this is quicker to redo than to write down, and adds nothing */
    public List<PointResult> resume(List<Point> points, Journal journal, Duration brief) {
        Map<Point, PointResult> finished = journal.finished(points);
        if (!finished.isEmpty()) {
            progress.resumed(finished.size(), points.size());
        }
        return run(points, finished, brief, journal::add);
    }

    private List<PointResult> run(
            List<Point> points, Map<Point, PointResult> finished, Duration brief, BiConsumer<Point, PointResult> keep) {
        ExecutorService pool = Executors.newFixedThreadPool(threads, task -> {
            Thread thread = new Thread(task, "sweep");
            thread.setDaemon(true);
            return thread;
        });
        Map<Point, PointResult> results = new HashMap<>(finished);
        try {
            var completions = new ExecutorCompletionService<Map.Entry<Point, PointResult>>(pool);
            points.stream()
                    .filter(point -> !finished.containsKey(point))
                    .forEach(point -> completions.submit(() -> Map.entry(point, evaluator.apply(point))));
            long keepFrom = System.nanoTime() + brief.toNanos();
            Map<Point, PointResult> unkept = new LinkedHashMap<>();
            while (results.size() < points.size()) {
                Future<Map.Entry<Point, PointResult>> done = unkept.isEmpty()
                        ? completions.take()
                        : completions.poll(keepFrom - System.nanoTime(), TimeUnit.NANOSECONDS);
                if (done != null) {
                    Map.Entry<Point, PointResult> next = done.get();
                    unkept.put(next.getKey(), next.getValue());
                    results.put(next.getKey(), next.getValue());
                }
                if (System.nanoTime() - keepFrom >= 0) {
                    unkept.forEach(keep);
                    unkept.clear();
                }
                progress.update(results.size(), points.size());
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
