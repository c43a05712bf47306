package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.JobsOption;
import io.fabrictwin.exec.output.ComparisonTables;
import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.validation.refit.Refit;
import io.fabrictwin.validation.refit.Refitted;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.Callable;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "refit",
        sortOptions = false,
        description = "Fit the built-in profiles again from a folder of logs, and check their accuracy.",
        footer = {
            "",
            "A profile that would miss one of its figures is left as it is, and the exit status is 1.",
            "",
            "Example:",
            "  twin refit logs --profile p5-efa --out refitted"
        })
public final class RefitCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Parameters(index = "0", paramLabel = "LOGS", description = "The folder of logs, named as in docs/accuracy.md.")
    Path logs;

    @Option(names = "--profile", paramLabel = "NAME", description = "Refit only this profile. Repeatable.")
    List<String> profiles = new ArrayList<>();

    @Option(
            names = "--part",
            paramLabel = "NAME",
            description = "Fit only this part: nic, gin, collectives or kernels. Repeatable.")
    List<String> parts = new ArrayList<>();

    @Option(names = "--check", description = "Fit and write nothing; only print the profiles' figures.")
    boolean checkOnly;

    @Option(
            names = "--out",
            paramLabel = "DIR",
            description = "Write the changed parts here. Default: over those in the source tree.")
    @Nullable
    Path out;

    @Mixin
    JobsOption jobs;

    @Override
    public Integer call() throws IOException {
        List<String> chosen = profiles.isEmpty() ? Refit.profiles() : known("--profile", profiles, Refit.profiles());
        List<String> fitted = parts.isEmpty() ? Refit.parts() : known("--part", parts, Refit.parts());
        if (!Files.isDirectory(logs)) {
            throw new BadInputException(logs + ": no such folder; name the one that holds the logs");
        }
        Path home = Path.of(System.getProperty("twin.home", System.getProperty("twin.root", "")));
        Path target =
                out != null ? out : home.resolve("model/src/main/resources").resolve(Refit.PROFILES);
        if (out == null && !checkOnly && !Files.isDirectory(target)) {
            throw new BadInputException("this installation has no source tree to rewrite; give --out DIR");
        }
        Comparisons comparisons = new Comparisons(console, jobs.count());
        Refit refit = new Refit(logs, home, comparisons.calibrator(), comparisons.comparer());
        boolean kept = true;
        for (String profile : chosen) {
            Path scratch = Files.createTempDirectory("twin-refit-");
            try {
                kept &= publish(profile, refit.run(profile, checkOnly ? List.of() : fitted, scratch), target);
            } finally {
                FileUtils.deleteQuietly(scratch.toFile());
            }
        }
        return kept ? Exit.OK : Exit.FINDING;
    }

    private static List<String> known(String option, List<String> typed, List<String> names) {
        List<String> asked = typed.stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .distinct()
                .toList();
        for (String name : asked) {
            if (!names.contains(name)) {
                throw new BadInputException(
                        option + " " + name + ": there is no recipe for it; choose from " + String.join(", ", names));
            }
        }
        return asked;
    }

    private boolean publish(String profile, Refitted refitted, Path target) {
        Comparisons.log(
                console,
                List.of(),
                refitted.skipped().stream().map(line -> profile + ": " + line).toList());
        ComparisonTables.refit(profile, refitted).forEach(console::say);
        if (!refitted.keepsItsFigures()) {
            console.log(profile + " misses a figure, so it is left as it is");
            return false;
        }
        refitted.files().forEach((part, text) -> {
            WholeFile.write(target.resolve(part), text);
            console.log("Wrote " + target.resolve(part));
        });
        return true;
    }
}
