package io.fabrictwin.validation.compare;

import io.fabrictwin.model.units.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.stream.DoubleStream;
import org.apache.commons.math3.stat.descriptive.rank.Median;

/** The median and the worst of some points' errors, both without their sign, in percent. */
public record ErrorSummary(int points, double medianPercent, double worstPercent) {
    public static Optional<ErrorSummary> of(DoubleStream errorsPercent) {
        double[] sizes = errorsPercent.map(Math::abs).sorted().toArray();
        return sizes.length == 0
                ? Optional.empty()
                : Optional.of(new ErrorSummary(sizes.length, new Median().evaluate(sizes), sizes[sizes.length - 1]));
    }

    public static Optional<ErrorSummary> of(List<ComparedPoint> points) {
        return of(points.stream().flatMapToDouble(point -> point.errorPercent().stream()));
    }

    /** "6 points: median error 0.4%, worst 1.2%". */
    public String describe() {
        return points + (points == 1 ? " point" : " points") + ": median error " + Numbers.fixed(medianPercent, 1)
                + "%, worst " + Numbers.fixed(worstPercent, 1) + "%";
    }
}
