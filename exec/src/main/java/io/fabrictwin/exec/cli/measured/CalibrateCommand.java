package io.fabrictwin.exec.cli.measured;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.cli.JobsOption;
import io.fabrictwin.exec.cli.OutOption;
import io.fabrictwin.exec.output.ComparisonTables;
import io.fabrictwin.exec.output.OutputFolder;
import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.validation.fit.Calibration;
import io.fabrictwin.validation.fit.CalibrationSummary;
import io.fabrictwin.validation.fit.ProfileFile;
import io.fabrictwin.validation.pairing.Pairing;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "calibrate",
        sortOptions = false,
        description = "Fit a profile's parameters to measurements, and save a profile of that cluster.",
        footer = {
            "",
            "Examples:",
            "  twin calibrate --measured ib_write_bw.log --set cluster.profile=mi355x-pollara --save ours.yaml",
            "  twin calibrate examples/gin-udma.yaml --measured examples/measured/gin-udma.csv --save out/gin.yaml"
        })
public final class CalibrateCommand implements Callable<Integer> {
    @Mixin
    Console console;

    @Mixin
    MeasuredOptions input;

    @Option(
            names = "--save",
            required = true,
            paramLabel = "PROFILE",
            description = "The file to write the profile to.")
    Path save;

    @Option(
            names = "--fit",
            arity = "1..*",
            split = ",",
            paramLabel = "KEY",
            description = "The parameters to fit. Default: those that the measurements determine.")
    List<String> keys = new ArrayList<>();

    @Mixin
    OutOption out;

    @Mixin
    JobsOption jobs;

    @Override
    public Integer call() {
        Pairing pairing = input.pair(console);
        ProfileFile file = new ProfileFile(save, pairing);
        OutputFolder folder = out.report(pairing.name(), "calibrate");
        Comparisons comparisons = new Comparisons(console, jobs.count());
        Calibration calibration = comparisons.calibrator().fit(pairing, keys);
        List<String> warnings = calibration.pairing().warnings();
        Comparisons.log(console, List.of(), warnings.subList(pairing.warnings().size(), warnings.size()));
        SavedProfile.write(save, file.text(calibration), console);

        CalibrationSummary summary = calibration.summary(save);
        ComparisonTables.calibration(summary).forEach(console::say);
        Pairing calibrated = calibration.pairingOn(save);
        comparisons.publish(calibrated, comparisons.compare(calibrated, null), summary, folder);
        console.log("Saved the profile; use it with --set " + Shell.quote("cluster.profile=" + save));
        return Exit.OK;
    }
}
