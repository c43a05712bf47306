package io.fabrictwin.exec;

import io.fabrictwin.exec.cli.BenchmarkCommand;
import io.fabrictwin.exec.cli.BuildNativeCommand;
import io.fabrictwin.exec.cli.CalibrateCommand;
import io.fabrictwin.exec.cli.CheckCommand;
import io.fabrictwin.exec.cli.CompletionCommand;
import io.fabrictwin.exec.cli.DesktopCommand;
import io.fabrictwin.exec.cli.DoctorCommand;
import io.fabrictwin.exec.cli.ExploreCommand;
import io.fabrictwin.exec.cli.ImportCommand;
import io.fabrictwin.exec.cli.InitCommand;
import io.fabrictwin.exec.cli.ProfilesCommand;
import io.fabrictwin.exec.cli.RefitCommand;
import io.fabrictwin.exec.cli.ReportCommand;
import io.fabrictwin.exec.cli.RunCommand;
import io.fabrictwin.exec.cli.SchemaCommand;
import io.fabrictwin.exec.cli.SimulateCommand;
import io.fabrictwin.exec.cli.ValidateCommand;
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
