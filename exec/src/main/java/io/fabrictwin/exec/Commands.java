package io.fabrictwin.exec;

import io.fabrictwin.exec.cli.about.BenchmarkCommand;
import io.fabrictwin.exec.cli.about.CompletionCommand;
import io.fabrictwin.exec.cli.about.ProfilesCommand;
import io.fabrictwin.exec.cli.about.SchemaCommand;
import io.fabrictwin.exec.cli.device.BuildNativeCommand;
import io.fabrictwin.exec.cli.device.DoctorCommand;
import io.fabrictwin.exec.cli.device.RunCommand;
import io.fabrictwin.exec.cli.measured.CalibrateCommand;
import io.fabrictwin.exec.cli.measured.CompareCommand;
import io.fabrictwin.exec.cli.measured.ImportCommand;
import io.fabrictwin.exec.cli.measured.RefitCommand;
import io.fabrictwin.exec.cli.measured.ValidateCommand;
import io.fabrictwin.exec.cli.study.CheckCommand;
import io.fabrictwin.exec.cli.study.DesktopCommand;
import io.fabrictwin.exec.cli.study.ExploreCommand;
import io.fabrictwin.exec.cli.study.InitCommand;
import io.fabrictwin.exec.cli.study.ReportCommand;
import io.fabrictwin.exec.cli.study.SimulateCommand;
import java.util.LinkedHashMap;
import java.util.Map;

/** The subcommands, in the order of the help. */
final class Commands {
    private Commands() {}

    static Map<String, Class<?>> byName() {
        Map<String, Class<?>> commands = new LinkedHashMap<>();
        commands.put("simulate", SimulateCommand.class);
        commands.put("check", CheckCommand.class);
        commands.put("run", RunCommand.class);
        commands.put("import", ImportCommand.class);
        commands.put("validate", ValidateCommand.class);
        commands.put("calibrate", CalibrateCommand.class);
        commands.put("compare", CompareCommand.class);
        commands.put("explore", ExploreCommand.class);
        commands.put("report", ReportCommand.class);
        commands.put("desktop", DesktopCommand.class);
        commands.put("init", InitCommand.class);
        commands.put("profiles", ProfilesCommand.class);
        commands.put("schema", SchemaCommand.class);
        commands.put("doctor", DoctorCommand.class);
        commands.put("build-native", BuildNativeCommand.class);
        commands.put("refit", RefitCommand.class);
        commands.put("benchmark", BenchmarkCommand.class);
        commands.put("completion", CompletionCommand.class);
        return commands;
    }
}
