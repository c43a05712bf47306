package io.fabrictwin.validation.fit;

import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import org.apache.commons.math3.linear.ArrayRealVector;
import org.apache.commons.math3.linear.RealVector;

/** The ways in which some parameters can move the rows' times, to tell what another parameter would add to them. */
final class Directions {
    /** A parameter that moves the times less than this is hidden: other resources bind every row. */
    static final double FLAT = 1e-3;

    /** A row says something of a parameter that makes up this share of its time. */
    static final double NOTABLE = 0.05;
    /** Two parameters whose effects are this alike cannot be told apart. */
    static final double SAME = 0.95;

    private final List<RealVector> basis = new ArrayList<>();

    Directions(Collection<double[]> sensitivities) {
        sensitivities.forEach(this::add);
    }

    static double length(double[] sensitivity) {
        return new ArrayRealVector(sensitivity, false).getNorm();
    }

    static boolean isFlat(double[] sensitivity) {
        return length(sensitivity) < FLAT;
    }

    /** 1 for two parameters that act alike, and 0 for two that act on different rows. */
    static double likeness(double[] one, double[] other) {
        return length(one) * length(other) == 0
                ? 0
                : Math.abs(new ArrayRealVector(one, false).cosine(new ArrayRealVector(other, false)));
    }

    /** The length of what these directions cannot mimic. Noise divided by it is the parameter's relative error. */
    double novelty(double[] sensitivity) {
        return remainder(sensitivity).getNorm();
    }

    void add(double[] sensitivity) {
        RealVector remainder = remainder(sensitivity);
        if (remainder.getNorm() >= FLAT) {
            basis.add(remainder.unitVector());
        }
    }

    private RealVector remainder(double[] sensitivity) {
        RealVector remainder = new ArrayRealVector(sensitivity);
        basis.forEach(unit -> remainder.combineToSelf(1, -remainder.dotProduct(unit), unit));
        return remainder;
    }
}
