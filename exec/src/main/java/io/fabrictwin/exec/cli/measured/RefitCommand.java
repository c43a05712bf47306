package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.JobsOption;
import io.fabrictwin.exec.output.ComparisonTables;
import io.fabrictwin.exec.output.WholeFile;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.validation.predict.ModelError;
import io.fabrictwin.validation.refit.LeftOut;
import io.fabrictwin.validation.refit.Refit;
import io.fabrictwin.validation.refit.Refitted;
import io.fabrictwin.validation.refit.SharedRefit;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.apache.commons.io.FileUtils;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "refit",
        sortOptions = false,
        description = "Fit the built-in profiles again from published measurements, and check their accuracy.",
        footer = {
            "",
            "A profile that would miss one of its figures is left as it is, and the exit status is 1.",
            "",
            "Examples:",
            "  twin refit --leave-out --check",
            "  twin refit logs --profile p5-efa --out refitted"
        })
public final class RefitCommand implements Callable<Integer> {
    private static final String MODEL_ERROR = "validation/src/main/resources/io/fabrictwin/validation/predict";

    @Mixin
    Console console;

    @Parameters(
            index = "0",
            arity = "0..1",
            paramLabel = "LOGS",
            description = "The folder of NIC benchmarks' logs, named as in validation/measured/published/nics.csv.")
    @Nullable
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
            names = "--leave-out",
            description =
                    "Change no profile. Measure the errors on each family and scale of collectives left out of the fit, and"
                            + " write them where intervals read them.")
    boolean leaveOut;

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
        List<String> allProfiles = Stream.concat(Refit.profiles().stream(), SharedRefit.profiles().stream())
                .distinct()
                .toList();
        List<String> allParts = Stream.concat(Refit.parts().stream(), Stream.of(SharedRefit.PART))
                .toList();
        List<String> chosen = profiles.isEmpty() ? allProfiles : known("--profile", profiles, allProfiles);
        List<String> fitted = parts.isEmpty() ? allParts : known("--part", parts, allParts);
        if (logs != null && !Files.isDirectory(logs)) {
            throw new BadInputException(logs + ": no such folder; name the one that holds the logs");
        }
        Path home = Path.of(System.getProperty("twin.home", System.getProperty("twin.root", "")));
        Path target =
                out != null ? out : home.resolve(leaveOut ? MODEL_ERROR : "model/src/main/resources/" + Refit.PROFILES);
        if (out == null && !checkOnly && !Files.isDirectory(target)) {
            throw new BadInputException("this installation has no source tree to rewrite; give --out DIR");
        }
        Comparisons comparisons = new Comparisons(console, jobs.count());
        if (leaveOut) {
            LeftOut errors = new SharedRefit(home, comparisons.calibrator()).leaveOut();
            ComparisonTables.scorecard(errors.families()).forEach(console::say);
            ComparisonTables.scorecard(errors.scales()).forEach(console::say);
            write(
                    checkOnly
                            ? Map.of()
                            : Map.of(Path.of(ModelError.FILE), errors.error().json()),
                    target);
            return Exit.OK;
        }
        boolean kept = true;
        if (!fitted.equals(List.of(SharedRefit.PART))) {
            Refit refit = new Refit(logs == null ? home : logs, home, comparisons.calibrator(), comparisons.comparer());
            for (String profile :
                    Refit.profiles().stream().filter(chosen::contains).toList()) {
                Path scratch = Files.createTempDirectory("twin-refit-");
                try {
                    kept &= publish(profile, refit.run(profile, checkOnly ? List.of() : fitted, scratch), target);
                } finally {
                    FileUtils.deleteQuietly(scratch.toFile());
                }
            }
        }
        if (fitted.contains(SharedRefit.PART) && !Collections.disjoint(chosen, SharedRefit.profiles())) {
            refitCollectives(new SharedRefit(home, comparisons.calibrator()), chosen, target);
        }
        return kept ? Exit.OK : Exit.FINDING;
    }

    private void refitCollectives(SharedRefit refit, List<String> chosen, Path target) {
        if (checkOnly) {
            ComparisonTables.scorecard(refit.check()).forEach(console::say);
            return;
        }
        SharedRefit.Result result = refit.fit(chosen);
        ComparisonTables.shared(result.values()).forEach(console::say);
        ComparisonTables.scorecard(result.errors()).forEach(console::say);
        write(result.files(), target);
    }

    private void write(Map<Path, String> files, Path target) {
        files.forEach((name, text) -> {
            WholeFile.write(target.resolve(name), text);
            console.log("Wrote " + target.resolve(name));
        });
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
        write(refitted.files(), target);
        return true;
    }
}
