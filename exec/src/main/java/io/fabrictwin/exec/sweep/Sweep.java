package io.fabrictwin.exec.sweep;

import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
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
        return run(points, Map.of(), (point, result) -> {});
    }

    /** Skips the points that the journal holds, and adds each new one to it. */
    public List<PointResult> resume(List<Point> points, Journal journal) {
        Map<Point, PointResult> finished = journal.finished(points);
        if (!finished.isEmpty()) {
            progress.resumed(finished.size(), points.size());
        }
        return run(points, finished, journal::add);
    }

    private List<PointResult> run(
            List<Point> points, Map<Point, PointResult> finished, BiConsumer<Point, PointResult> keep) {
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
            for (int done = finished.size(); done < points.size(); done++) {
                Map.Entry<Point, PointResult> next = completions.take().get();
                keep.accept(next.getKey(), next.getValue());
                results.put(next.getKey(), next.getValue());
                progress.update(done + 1, points.size());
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
