package io.fabrictwin.exec.cli.study;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.exec.starter.Starter;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.program.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "init",
        description = "Write a commented starter study, and print it.",
        footer = {"", "Example:", "  twin init collective my-study.yaml"})
public final class InitCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(
            index = "0",
            paramLabel = "KIND",
            description =
                    "gin-put, put-stream, custom-collective, collective, moe, weight-sync, step, trace, program, stream or ping-pong.")
    String kind;

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "Default: KIND.yaml. A file that is there already is left alone.")
    @Nullable
    Path file;

    @Override
    public Integer call() throws IOException {
        Workload workload = Catalog.builtIn().kind().parse(new Node.Scalar(kind, Origin.of("init")));
        Path study = file == null ? Path.of(workload.kind() + ".yaml") : file;
        // An empty file is what the shell leaves when our output is redirected to the same name.
        if (Files.exists(study, LinkOption.NOFOLLOW_LINKS) && (!Files.isRegularFile(study) || Files.size(study) > 0)) {
            throw new BadInputException(
                    study + " is there already; name another file, as in: twin init " + workload.kind() + " new.yaml");
        }
        Starter starter = new Starter(workload);
        for (Map.Entry<String, String> companion : starter.companions().entrySet()) {
            Path beside = study.resolveSibling(companion.getKey());
            if (!Files.exists(beside, LinkOption.NOFOLLOW_LINKS)) {
                WholeFile.write(beside, companion.getValue());
            }
        }
        WholeFile.write(study, starter.text());
        console.out().print(starter.text());
        console.out().flush();
        String next = workload instanceof Program ? "check" : "simulate";
        console.log("Wrote " + study + ". Next: twin " + next + " " + Shell.quote(study.toString()));
        return Exit.OK;
    }
}
