package io.fabrictwin.exec.cli;

import io.fabrictwin.model.study.Study;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Option;

/** {@code --set} and {@code --arm}. */
public final class Overrides {
    @Option(
            names = "--set",
            paramLabel = "KEY=VALUE",
            description = "Override a key in every arm; a value such as [1,2,4] makes a sweep. Repeatable.")
    List<String> assignments = new ArrayList<>();

    @Option(names = "--arm", paramLabel = "NAME", description = "Keep only this arm. Repeatable.")
    List<String> arms = new ArrayList<>();

    public List<String> assignments() {
        return assignments;
    }

    public List<String> arms() {
        return arms;
    }

    public Study applyTo(Study study) {
        return study.with(assignments.toArray(String[]::new)).onlyArms(arms);
    }
}
