package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import java.util.List;
import java.util.function.Function;

/** Evaluates many points, in whatever order and on however many threads, and keeps their order. */
@FunctionalInterface
public interface Batch {
    Batch IN_TURN = (points, evaluator) -> points.stream().map(evaluator).toList();

    List<PointResult> run(List<Point> points, Function<Point, PointResult> evaluator);
}
