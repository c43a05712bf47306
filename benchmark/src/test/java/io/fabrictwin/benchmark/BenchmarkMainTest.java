package io.fabrictwin.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Assumptions;
import org.junit.jupiter.api.Test;

class BenchmarkMainTest {
    private final StringWriter printed = new StringWriter();

    @Test
    void theTwinAgreesWithSimGridOnEveryPattern() {
        Assumptions.assumeTrue(Files.exists(Path.of("/usr/include/simgrid/s4u.hpp")), "SimGrid is not installed");
        assertThat(run("ring", "all-to-all", "hashed", "incast", "--shrink", "16", "--repeats", "1"))
                .as("%s", printed)
                .isZero();
        assertThat(printed.toString().lines().filter(line -> line.contains("as fast; agrees")))
                .hasSize(4);
        assertThat(printed.toString()).contains("ring, 64 ranks, SimGrid", "42530.6 us");
    }

    @Test
    void anUnknownCaseIsRefusedWithTheKnownOnes() {
        assertThat(run("rign")).isEqualTo(2);
        assertThat(printed.toString()).contains("ring");
    }

    private int run(String... arguments) {
        PrintWriter writer = new PrintWriter(printed, true);
        return BenchmarkMain.commandLine().setOut(writer).setErr(writer).execute(arguments);
    }
}
