package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.Overrides;
import io.fabrictwin.exec.desktop.Desktop;
import java.nio.file.Path;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "desktop",
        sortOptions = false,
        description = "Open the window: edit a study, and watch its charts follow.",
        footer = {"", "Example:", "  twin desktop examples/gin-udma.yaml"})
public final class DesktopCommand implements Callable<Integer> {
    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "STUDY",
            description = "The study's YAML file. Default: an example.")
    @Nullable
    Path file;

    @Mixin
    Overrides overrides;

    @Override
    public Integer call() throws InterruptedException {
        Desktop.run(file, overrides.assignments(), overrides.arms());
        return Exit.OK;
    }
}
