package io.fabrictwin.exec.cli.about;

import io.fabrictwin.exec.cli.Console;
import io.fabrictwin.exec.cli.Exit;
import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.study.Profiles;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

/** Shows what each profile says of its hardware, and on whose word. */
@Command(
        name = "profiles",
        description =
                "Show the built-in hardware: each parameter, and whether it is from a datasheet, fitted, tuned or assumed.",
        footer = "%nExample:%n  ./twin profiles mi355x-pollara")
public final class ProfilesCommand implements Callable<Integer> {
    @Mixin
    Console console = new Console();

    @Parameters(
            paramLabel = "PROFILE",
            description = "Built-in names or profile files. By default, every built-in one.")
    List<String> names = List.of();

    @Override
    public Integer call() {
        List<Profile> profiles = (names.isEmpty() ? Profiles.names() : names)
                .stream().map(Profiles::load).toList();
        for (Profile profile : profiles) {
            parameters(profile).forEach(console::say);
            console.say("");
        }
        summary(profiles).forEach(console::say);
        return Exit.OK;
    }

    private static List<String> parameters(Profile profile) {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("", "key", "value", "basis", "source"));
        profile.settings().stream()
                .sorted(Comparator.comparing(Setting::key))
                .map(setting -> List.of(
                        "", setting.key(), setting.value().text(), Types.word(setting.basis()), setting.source()))
                .forEach(table::add);
        List<String> lines = new ArrayList<>();
        lines.add(profile.name() + (profile.description().isEmpty() ? "" : ": " + profile.description()));
        lines.addAll(ResultTable.align(table, column -> false));
        return lines;
    }

    /** How many parameters of each profile rest on each basis. */
    private static List<String> summary(List<Profile> profiles) {
        List<List<String>> table = new ArrayList<>();
        table.add(Stream.concat(
                        Stream.of("profile"), Arrays.stream(Basis.values()).map(Types::word))
                .toList());
        for (Profile profile : profiles) {
            Stream<String> counts = Arrays.stream(Basis.values())
                    .map(basis -> String.valueOf(profile.settings().stream()
                            .filter(setting -> setting.basis() == basis)
                            .count()));
            table.add(Stream.concat(Stream.of(profile.name()), counts).toList());
        }
        return ResultTable.align(table, column -> column > 0);
    }
}
