package io.fabrictwin.exec.desktop;

import static io.fabrictwin.exec.desktop.Screen.answer;
import static io.fabrictwin.exec.desktop.Screen.choose;
import static io.fabrictwin.exec.desktop.Screen.click;
import static io.fabrictwin.exec.desktop.Screen.named;
import static io.fabrictwin.exec.desktop.Screen.reads;
import static io.fabrictwin.exec.desktop.Screen.tab;
import static io.fabrictwin.exec.desktop.Screen.type;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.TextFiles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import javax.swing.JComponent;

/** What a user does in the window. It runs in a JVM of its own, which has the display, and exits 1 at a fault. */
final class WindowSession {
    private static final String MARKUP = "<html><b>bold";

    private final Path folder;
    private final Path study;

    private WindowSession(Path folder) {
        this.folder = folder;
        study = folder.resolve("study.yaml");
    }

    public static void main(String[] args) throws Exception {
        Thread.setDefaultUncaughtExceptionHandler((thread, fault) -> {
            fault.printStackTrace();
            Runtime.getRuntime().halt(1);
        });
        WindowSession session = new WindowSession(Path.of(args[0]));
        Future<Cli> window = CompletableFuture.supplyAsync(() -> Cli.run("desktop"));
        reads("headline", "from pipeline to port");
        if (args[1].equals("review")) {
            session.compareWithABaseline();
            session.mendAnErrorAndSave();
            session.loadMeasurementsAndExport();
            session.diagnoseTwoRuns();
            session.cancelALongSweep();
            session.stepThroughACounterexample();
            session.startNewStudies();
            session.leaveEditsUnsaved();
            Runtime.getRuntime().halt(0);
        }
        session.recoverEdits();
        System.exit(window.get().exit());
    }

    private void compareWithABaseline() {
        open();
        click("Pin baseline");
        reads("status", "Pinned");
        type("cluster.nic.pipelines", "1");
        assertThat(reads("headline", "its baseline")).contains("from port to pipeline");
        click("Export report…");
        choose(folder.resolve("pinned"));
        reads("status", "Wrote " + folder.resolve("pinned"));
        click("Unpin baseline");
        type("cluster.nic.pipelines", "2");
        reads("headline", "from pipeline to port");
        tab("Data path");
        named(JComponent.class, "chart utilisation");
        tab("Charts");
    }

    private void mendAnErrorAndSave() throws IOException {
        type("workload.contexts", "many");
        reads("problem workload.contexts", "whole number");
        reads("problems", "Line ");
        type("workload.contexts", "8");
        reads("status", "Simulated 12 points");
        click("Save");
        reads("status", "Saved");
        assertThat(Files.readString(study))
                .startsWith("# Does giving")
                .contains("  contexts: 8 # as in the benchmark\r\n", "  nic.pipelines: 2\r\n");
    }

    private void loadMeasurementsAndExport() throws IOException {
        click("Load measurements…");
        choose(Files.writeString(folder.resolve("notes.csv"), "nothing measured\n"));
        answer("notes.csv", "OK");
        click("Load measurements…");
        choose(Cli.example("measured/gin-udma.csv"));
        named(JComponent.class, "chart residuals");

        for (String name : new String[] {"slide.png", "slide.svg"}) {
            click("export bandwidth");
            choose(folder.resolve(name));
            reads("status", "Wrote " + folder.resolve(name));
        }
        click("Export report…");
        choose(folder.resolve("review"));
        reads("status", "Wrote " + folder.resolve("review"));
    }

    private void diagnoseTwoRuns() throws IOException {
        click("Compare runs…");
        choose(Files.writeString(
                folder.resolve("monday.csv"), "arm,bytes,time_us\nib-cast-new,4MiB,147\nib-cast-new,64MiB,1431\n"));
        choose(Files.writeString(
                folder.resolve("tuesday.csv"), "arm,bytes,time_us\nib-cast-new,4MiB,233\nib-cast-new,64MiB,2800\n"));
        reads("comparison", "slower at 2 of 2 points");
        click("Diagnose");
        reads("comparison", "slow NIC");
        click("Export comparison…");
        choose(folder.resolve("why"));
        reads("status", "Wrote " + folder.resolve("why"));
    }

    private void startNewStudies() {
        click("New gin-put");
        answer("Save the changes", "Discard");
        for (String kind : List.of("moe", "step", "trace")) {
            click("New " + kind);
            reads("yaml", "kind: " + kind);
            reads("status", "Simulated ");
        }
    }

    private void cancelALongSweep() {
        type("workload.jitter", "0.1");
        type("workload.rounds", "1000");
        type("seed", IntStream.range(0, 50).boxed().toList().toString());
        reads("status", "of 600 points");
        click("Cancel");
        reads("status", "Cancelled");
        Screen.await(
                "the simulation to stop",
                () -> Optional.of(Thread.getAllStackTraces().keySet()).filter(threads -> threads.stream()
                        .noneMatch(thread -> thread.getName().equals("sweep"))));
    }

    private void stepThroughACounterexample() {
        click("efa-doorbell");
        answer("Save the changes", "Cancel");
        reads("yaml", "rounds: 1000");
        click("efa-doorbell");
        answer("Save the changes", "Discard");
        reads("headline", "runs without fault");
        type(
                "yaml",
                reads("yaml", "both:").replace("both:", "'" + MARKUP + "':").replace("drop:", "'" + MARKUP + "2':"));
        reads("headline", MARKUP);
        click("Check");
        reads("headline", "is proved safe");
        reads("step", "Step 1 of");
        click("Next step");
        reads("step", "Step 2 of");
        click("Previous step");
        reads("step", "Step 1 of");
        tab("Verdicts");
        JComponent tabs = named(JComponent.class, "results");
        Screen.ask(() -> {
            tabs.paintImmediately(tabs.getVisibleRect());
            return tabs;
        });
        assertThat(Screen.markup()).isEmpty();
    }

    private void leaveEditsUnsaved() {
        click("Open…");
        choose(study);
        reads("yaml", "contexts: 8");
        type("cluster.nodes", "4");
        Screen.await("a copy of the edit", () -> {
            try (Stream<Path> files = Files.walk(folder.resolve("state"))) {
                return files.filter(file -> file.toString().endsWith(".yaml"))
                        .filter(file -> TextFiles.read(file, Limits.YAML_BYTES).contains("nodes: 4"))
                        .findFirst();
            } catch (UncheckedIOException | BadInputException beingRenamed) {
                return Optional.empty();
            }
        });
    }

    private void recoverEdits() throws IOException {
        click("Open…");
        choose(study);
        answer("never saved", "Restore them");
        reads("yaml", "nodes: 4");
        Files.writeString(study, "# changed elsewhere\n", StandardOpenOption.APPEND);
        click("Quit");
        answer("Save the changes", "Save");
        answer("changed by another program", "Overwrite");
    }

    private void open() {
        click("Open…");
        choose(study);
        reads("yaml", "as in the benchmark");
        reads("status", "Simulated 12 points");
    }
}
