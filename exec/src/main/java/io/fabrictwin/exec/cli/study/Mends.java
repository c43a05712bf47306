package io.fabrictwin.exec.cli.study;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.workload.program.SmallChanges;
import io.fabrictwin.sim.check.Bounds;
import io.fabrictwin.sim.check.Checker;
import java.util.ArrayList;
import java.util.List;

/** Tries small changes on a program that hangs or races, and names the first that is proved safe. */
final class Mends {
    private static final long MOST_TRIES = 40;

    /** Of all tries together, so that a hint costs a few seconds at most. */
    private static final long MOST_OPS = 500_000;

    private static final Checker CHECKER = new Checker(new Bounds(2 * MOST_OPS, 10_000));

    private Mends() {}

    static PointResult added(Point point, PointResult checked) {
        Outcome outcome = checked.outcome();
        if ((outcome.status() != Status.RACE && outcome.status() != Status.HANG)
                || outcome.rows().size() > 1) {
            return checked;
        }
        long ops = Math.max(1, outcome.rows().get(0).get(Checker.OPS));
        return SmallChanges.of(point.settings()).stream()
                .limit(Math.min(MOST_TRIES, MOST_OPS / ops))
                .filter(change -> isSafe(point.with(change.settings())))
                .findFirst()
                .map(change -> new PointResult(checked.coordinates(), checked.label(), withAdvice(outcome, change)))
                .orElse(checked);
    }

    private static boolean isSafe(Point changed) {
        try {
            return CHECKER.evaluate(changed.plan()).status() == Status.OK;
        } catch (BadInputException e) {
            // A larger param can name a rank or an element that does not exist.
            return false;
        }
    }

    private static Outcome withAdvice(Outcome outcome, SmallChanges.Change change) {
        List<Finding> findings = new ArrayList<>(outcome.findings());
        Finding first = findings.get(0);
        String summary = first.summary() + ". One change is proved to make it safe: " + change.description();
        findings.set(0, new Finding(first.status(), summary, first.steps()));
        return new Outcome(outcome.rows(), findings, outcome.notes(), outcome.telemetry(), outcome.samples());
    }
}
