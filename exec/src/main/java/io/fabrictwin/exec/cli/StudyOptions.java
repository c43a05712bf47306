package io.fabrictwin.exec.cli;

import io.fabrictwin.model.study.Study;
import java.nio.file.Path;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** The study's file with its overrides. A command whose study is optional mixes in {@link Overrides} alone. */
public final class StudyOptions {
    @Parameters(index = "0", paramLabel = "STUDY", description = "The study's YAML file.")
    Path file;

    @Mixin
    Overrides overrides;

    public Study load() {
        return overrides.applyTo(Study.load(file));
    }
}
