package io.fabrictwin.exec.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.exec.OneNodeSlurm;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class SlurmSweepTest {
    @Test
    void aJobArrayGivesTheLocalResultsAndKeepsNamesAsText(@TempDir Path folder) throws Exception {
        Path work = Files.createDirectory(folder.resolve("it's $(touch ran) %a"));
        Function<String, List<Object>> sweep = out -> List.of(
                "simulate",
                Cli.example("gin-udma.yaml"),
                "--out",
                work.resolve(out),
                "--set",
                "cluster.gpus_per_node=1",
                "--set",
                "name=\"`touch ran`\"\n#SBATCH --partition=none");
        Cli.run(sweep.apply("local").toArray()).exited(0);
        try (OneNodeSlurm slurm = OneNodeSlurm.start()) {
            Object[] spread = Stream.concat(sweep.apply("spread").stream(), Stream.of("--slurm", "--shards", 3))
                    .toArray();
            Cli ran = Cli.finish(slurm.join(Cli.process(List.of(), spread).directory(work.toFile())))
                    .exited(0);
            assertThat(ran.err()).contains("3 Slurm tasks").doesNotContain("Simulating");
        }
        for (String table : List.of("results.csv", "telemetry.csv")) {
            assertThat(work.resolve("spread/" + table)).hasSameBinaryContentAs(work.resolve("local/" + table));
        }
        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files.map(file -> file.getFileName().toString()).toList())
                    .doesNotContain("ran")
                    .filteredOn(name -> name.matches("task-.*\\.log"))
                    .hasSize(3);
        }
    }
}
