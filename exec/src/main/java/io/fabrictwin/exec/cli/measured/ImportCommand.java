package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.output.ComparisonTables;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Publisher;
import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.validation.fit.ProfileFile;
import io.fabrictwin.validation.inventory.ImportedProfile;
import io.fabrictwin.validation.measured.Measurements;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "import",
        sortOptions = false,
        description =
                "Read the output of nccl-tests, rccl-tests, perftest, fabtests or OSU, or a measured table, into results.csv."
                        + " With --save, make a profile of the cluster from NCCL's topology XML and NCCL_DEBUG=INFO logs.",
        footer = {
            "",
            "Examples:",
            "  twin import examples/measured/gin-udma.csv",
            "  twin import topo.xml nccl.log --save ours.yaml"
        })
public final class ImportCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(arity = "1..*", paramLabel = "FILE", description = "Logs, tables or results folders.")
    List<Path> files = new ArrayList<>();

    @Option(
            names = "--save",
            paramLabel = "PROFILE",
            description = "Write a profile of the cluster that the files describe.")
    @Nullable
    Path save;

    @Option(
            names = "--set",
            paramLabel = "cluster.profile=NAME",
            description = "With --save, the built-in profile to start from. Default: the nearest.")
    @Nullable
    String start;

    @Mixin
    OutOption out;

    @Override
    public Integer call() {
        if (save != null) {
            return saveProfile(save);
        }
        if (start != null) {
            throw new BadInputException(
                    "--set " + start + ": measurements are imported as they are; remove it, or add --save PROFILE");
        }
        Measurements measurements = console.read(files);
        String name = MeasuredOptions.nameOf(files.get(0));
        OutputFolder folder = out.measurements(name, "import");
        Run run = measurements.asRun(name, console.command());
        Comparisons.log(console, measurements.notes(), measurements.warnings());
        console.result(run);
        ComparisonTables.imported(measurements).forEach(console::say);
        folder.write(staging -> Publisher.tables(run, staging));
        console.wrote(folder);
        return Exit.of(run);
    }

    private int saveProfile(Path file) {
        ProfileFile.requireReplaceable(file, ImportedProfile.MARK, "import");
        ImportedProfile profile = ImportedProfile.read(files, start == null ? null : baseOf(start));
        Comparisons.log(console, profile.notes(), profile.warnings());
        SavedProfile.write(file, profile.yaml(), console);
        ComparisonTables.imported(profile).forEach(console::say);
        console.log("Saved the profile; use it with --set " + Shell.quote("cluster.profile=" + file)
                + ". Its software costs are those of " + profile.base() + " until you calibrate it.");
        return Exit.OK;
    }

    private static String baseOf(String assignment) {
        String name =
                assignment.replaceFirst("(?i)^\\s*cluster\\.profile\\s*=", "").strip();
        if (!Profiles.isBuiltIn(name)) {
            throw new BadInputException("--set " + assignment + ": import takes only cluster.profile=NAME, with one of "
                    + String.join(", ", Profiles.names()) + "; edit the saved profile to change another key");
        }
        return name;
    }
}
