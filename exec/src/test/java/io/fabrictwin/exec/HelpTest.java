package io.fabrictwin.exec;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class HelpTest {
    static Set<String> commands() {
        return Commands.byName().keySet();
    }

    @ParameterizedTest
    @MethodSource("commands")
    void everyCommandIsListedAndHasAnExample(String command) {
        assertThat(Cli.run("--help").exited(0).out()).contains("  " + command + " ");
        assertThat(Cli.run(command, "--help").exited(0).out())
                .containsPattern("(?s)Examples?:.*twin " + command)
                .doesNotContain("%%", "${");
    }

    @Test
    void aMistypedCommandGetsTheNearestOne() {
        assertThat(Cli.run("simulat").exited(2).err()).contains("twin simulate");
    }
}
