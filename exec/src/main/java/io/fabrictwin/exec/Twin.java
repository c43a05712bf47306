package io.fabrictwin.exec;

import io.fabrictwin.model.Version;
import java.io.PrintWriter;
import java.nio.charset.StandardCharsets;
import java.util.Map;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

/** The {@code twin} command: picks a subcommand, and turns every failure into a message and an exit status. */
@Command(
        name = "twin",
        versionProvider = Twin.Release.class,
        synopsisSubcommandLabel = "COMMAND",
        description = "A digital twin of GPU-cluster communication: simulate a study, check it, run it.",
        footer = {
            "",
            "Exit status: 0 all is well, 1 a finding, 2 bad input, 3 this host lacks something.",
            "",
            "Example:",
            "  twin simulate examples/gin-udma.yaml"
        })
public final class Twin {
    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = CommandLine.ScopeType.INHERIT,
            description = "Show this help.")
    boolean help;

    @Option(
            names = {"-V", "--version"},
            versionHelp = true,
            description = "Show the version.")
    boolean version;

    static final class Release implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"fabric-twin " + Version.product() + " (format " + Version.FORMAT + ")"};
        }
    }

    public static void main(String[] args) {
        // With a stale DISPLAY, as under ssh, drawing a chart would try to reach it and fail.
        if (args.length == 0 || !args[0].equals("desktop")) {
            System.setProperty("java.awt.headless", "true");
        }

        // No option takes one of these, and picocli would load them all.
        System.setProperty("picocli.converters.excludes", "java\\.(sql|time)\\..*");
        System.setProperty("picocli.disable.closures", "true");
        System.exit(execute(
                new PrintWriter(System.out, true, StandardCharsets.UTF_8),
                new PrintWriter(System.err, true, StandardCharsets.UTF_8),
                args));
    }

    /** Runs one command in this process and returns its exit status. */
    public static int execute(PrintWriter out, PrintWriter err, String... typed) {
        String[] args = typed.length == 0 || typed[0].equals("help") ? asHelp(typed) : typed;
        try {
            return commandLine(args[0]).setOut(out).setErr(err).execute(args);
        } catch (OutOfMemoryError | StackOverflowError | LinkageError e) {
            return Failures.report(e, err);
        } finally {
            out.flush();
            err.flush();
        }
    }

    private static String[] asHelp(String[] typed) {
        return typed.length > 1 ? new String[] {typed[1], "--help"} : new String[] {"--help"};
    }

    /** Describes only the wanted command if there is one, since describing them all slows every start. */
    private static CommandLine commandLine(String wanted) {
        CommandLine twin = new CommandLine(new Twin());
        Map<String, Class<?>> commands = Commands.byName();
        commands.forEach((name, type) -> {
            if (name.equals(wanted) || wanted.equals("completion") || !commands.containsKey(wanted)) {
                twin.addSubcommand(name, type);
            }
        });
        return twin.setExpandAtFiles(false)
                .setInterpolateVariables(false)
                .setCaseInsensitiveEnumValuesAllowed(true)
                .setUsageHelpWidth(100)
                .setParameterExceptionHandler((e, args) -> Failures.usage(e))
                .setExecutionExceptionHandler((e, command, parsed) -> Failures.report(e, command.getErr()));
    }
}
