package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.sim.Simulator;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class StartersTest {
    static List<String> kinds() {
        return Catalog.builtIn().workloads().stream().map(Workload::kind).toList();
    }

    @ParameterizedTest
    @MethodSource("kinds")
    void everyKindsStarterSimulatesWithNoWarning(String kind, @TempDir Path folder) {
        Path file = folder.resolve("new.yaml");
        Cli.run("init", kind, file).exited(0);
        assertThat(file).content().startsWith("# ");
        Study study = Study.load(file);
        assertThat(study.warnings()).isEmpty();
        assertThat(study.points())
                .extracting(point -> point.evaluate(new Simulator()).outcome().status())
                .containsOnly(Status.OK);
    }

    @Test
    void aFileThatIsThereIsLeftAlone(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("mine.yaml"), "mine");
        Cli.run("init", "gin-put", file).exited(2);
        assertThat(file).hasContent("mine");
    }
}
