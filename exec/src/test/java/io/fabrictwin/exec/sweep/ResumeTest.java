package io.fabrictwin.exec.sweep;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.PointResult;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.Bounds;
import io.fabrictwin.sim.check.Checker;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ResumeTest {
    private static final Study STUDY = Study.load(Cli.example("gin-udma.yaml")).with("cluster.gpus_per_node=1");

    @TempDir
    Path folder;

    private final AtomicInteger evaluated = new AtomicInteger();

    private List<PointResult> resume(List<Point> points) {
        return new Sweep(
                        point -> {
                            evaluated.incrementAndGet();
                            return point.evaluate(new Simulator(true));
                        },
                        2,
                        Progress.SILENT)
                .resume(points, new Journal(folder, "sim"));
    }

    private static List<Path> journals(Path folder) throws IOException {
        try (Stream<Path> files = Files.list(Files.createDirectories(folder))) {
            return files.filter(file -> file.toString().endsWith(".jsonl")).toList();
        }
    }

    @Test
    void finishedPointsAreNotRedone() {
        List<PointResult> first = resume(STUDY.points().subList(0, 5));
        assertThat(resume(STUDY.points()).subList(0, 5)).isEqualTo(first);
        assertThat(evaluated).hasValue(12);
    }

    @Test
    void anEditedStudyIsNotAnsweredFromTheJournal() {
        resume(STUDY.points());
        resume(STUDY.with("cluster.nic.pipelines=1").points());
        assertThat(evaluated).hasValue(24);
    }

    @Test
    void aLineCutShortIsRedone() throws IOException {
        resume(STUDY.points());
        Path journal = journals(folder).get(0);
        byte[] bytes = Files.readAllBytes(journal);
        Files.write(journal, Arrays.copyOf(bytes, bytes.length - 20));
        resume(STUDY.points());
        assertThat(evaluated).hasValue(13);
    }

    @Test
    void aCheckResumesWithItsCounterexamplesUnlessABoundHasChanged() throws IOException {
        Path file = Cli.example("efa-doorbell.yaml");
        Path resumed = folder.resolve("resumed");
        new Sweep(point -> point.evaluate(new Checker()), 2, Progress.SILENT)
                .resume(
                        Study.load(file).points().subList(0, 2),
                        new Journal(resumed, "check " + Bounds.DEFAULT.ops() + " " + Bounds.DEFAULT.states()));

        assertThat(Cli.run("check", file, "--max-ops", 1, "--out", resumed).err())
                .doesNotContain("Resuming");
        assertThat(Cli.run("check", file, "--out", resumed).exited(1).err()).contains("Resuming: 2 of");
        Cli.run("check", file, "--out", folder.resolve("whole")).exited(1);
        for (String name : List.of("results.csv", "counterexample-1-hang-in-drop-workload.ending-empty-put.txt")) {
            assertThat(resumed.resolve(name))
                    .hasSameTextualContentAs(folder.resolve("whole").resolve(name));
        }
        assertThat(journals(resumed)).isEmpty();
    }

    @Test
    void aSweepKilledMidwayResumesToTheSameResults() throws Exception {
        Path killed = folder.resolve("killed");
        Function<Path, Object[]> sweep = out -> new Object[] {
            "simulate",
            Cli.example("gin-udma.yaml"),
            "--out",
            out,
            "--jobs",
            1,
            "--no-folding",
            "--set",
            "workload.contexts=[1,2,3,4]",
            "--set",
            "workload.rounds=250"
        };
        Process process = Cli.process(List.of(), sweep.apply(killed))
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                .start();
        while (process.isAlive() && finishedLines(killed) < 3) {
            Thread.sleep(2);
        }
        process.destroyForcibly().waitFor();
        assertThat(killed.resolve("results.csv")).doesNotExist();

        assertThat(Cli.run(sweep.apply(killed)).exited(0).err()).containsPattern("Resum.* \\d+ of 48");
        Cli.run(sweep.apply(folder.resolve("whole"))).exited(0);
        for (String table : List.of("results.csv", "telemetry.csv")) {
            assertThat(killed.resolve(table))
                    .hasSameBinaryContentAs(folder.resolve("whole").resolve(table));
        }
        assertThat(journals(killed)).isEmpty();
    }

    private static long finishedLines(Path folder) throws IOException {
        List<Path> journals = journals(folder);
        return journals.isEmpty()
                ? 0
                : Files.readString(journals.get(0), StandardCharsets.ISO_8859_1)
                                .lines()
                                .count()
                        - 1;
    }
}
