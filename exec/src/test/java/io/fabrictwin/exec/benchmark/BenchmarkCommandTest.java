package io.fabrictwin.exec.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class BenchmarkCommandTest {

    @Test
    void theTwinAgreesWithSimGridOnEveryPattern() {
        Assumptions.assumeTrue(Files.exists(Path.of("/usr/include/simgrid/s4u.hpp")), "SimGrid is not installed");
        String table = Cli.run("benchmark", "ring", "all-to-all", "incast", "--shrink", 16, "--repeats", 1)
                .exited(0)
                .out();
        assertThat(table.lines().filter(line -> line.contains("as fast; agrees")))
                .hasSize(3);
        assertThat(table).contains("ring, 64 ranks, SimGrid", "42530.6 us");
    }

    @Test
    void anUnknownCaseIsRefusedWithTheKnownOnes() {
        assertThat(Cli.run("benchmark", "rign").exited(2).err()).contains("ring");
    }
}
