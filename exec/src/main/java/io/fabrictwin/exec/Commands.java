package io.fabrictwin.exec;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/** The subcommands, in the order of the help. */
final class Commands {
    private Commands() {}

    static Map<String, Class<?>> byName() {
        Map<String, Class<?>> commands = new LinkedHashMap<>();
        for (String name : List.of(
                "Simulate",
                "Check",
                "Run",
                "Import",
                "Validate",
                "Calibrate",
                "Explore",
                "Report",
                "Desktop",
                "Init",
                "Profiles",
                "Schema",
                "Doctor",
                "BuildNative",
                "Refit",
                "Benchmark",
                "Completion")) {
            try {
                commands.put(
                        name.replaceAll("(?<=.)([A-Z])", "-$1").toLowerCase(Locale.ROOT),
                        Class.forName(
                                "io.fabrictwin.exec.cli." + name + "Command", false, Commands.class.getClassLoader()));
            } catch (ClassNotFoundException e) {
                commands.remove(name);
            }
        }
        return commands;
    }
}
