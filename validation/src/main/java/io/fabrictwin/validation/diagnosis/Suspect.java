package io.fabrictwin.validation.diagnosis;

import java.util.List;
import java.util.function.DoubleFunction;

/** A kind of cause, before its size or its value is known. */
sealed interface Suspect {
    String name();

    /** One of a few settings, such as a protocol. */
    record Discrete(String name, List<String> settings) implements Suspect {}

    /**
     * A fault of any severity from {@code least} to {@code most}. A greater one never makes a run faster.
     *
     * @param setting gives the {@code KEY=VALUE} of a severity
     */
    record Graded(String name, double least, double most, DoubleFunction<String> setting) implements Suspect {
        FaultSetting at(double severity) {
            return new FaultSetting(name, setting.apply(Math.max(least, Math.min(most, severity))));
        }
    }
}
