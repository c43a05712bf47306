package io.fabrictwin.exec.cli;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.result.ResultsCsv;
import io.fabrictwin.model.result.RunJson;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class NamesStayTextTest {
    private static final List<String> ARMS =
            List.of("=cmd|' /C calc'!A0", "<script>alert(1)</script>", "\"q\", $(touch x)", "../../up", "@a\u001b[2J");

    @Test
    void namesStayTextInTablesFileNamesAndTheTerminal(@TempDir Path folder) throws IOException {
        Path work = Files.createDirectories(folder.resolve("a/b"));
        ObjectNode study = new ObjectMapper().createObjectNode().put("name", "../../$(touch x) <b>");
        study.putObject("cluster").put("profile", "ideal").put("nodes", 2);
        study.putObject("workload").put("kind", "gin-put").put("bytes", 4096);
        ARMS.forEach(study.putObject("arms")::putObject);
        Files.writeString(work.resolve("s.yaml"), study.toString());

        Cli ran = Cli.finish(
                        Cli.process(List.of(), "simulate", "s.yaml", "--trace").directory(work.toFile()))
                .exited(0);
        assertThat(ran.out() + ran.err()).doesNotContain("\u001b");
        List<Path> written;
        try (Stream<Path> all = Files.walk(folder)) {
            written = all.filter(Files::isRegularFile)
                    .filter(file -> !file.endsWith("s.yaml"))
                    .toList();
        }
        assertThat(written)
                .allSatisfy(file -> assertThat(work.relativize(file).toString()).matches("out/\\w[\\w.-]*/[\\w./-]+"));
        Path out = written.stream()
                .filter(file -> file.endsWith("results.csv"))
                .findFirst()
                .orElseThrow()
                .getParent();
        for (String table : List.of("results.csv", "telemetry.csv")) {
            List<String> cells = Cli.table(out.resolve(table)).stream()
                    .map(row -> row.get("arm"))
                    .distinct()
                    .toList();
            assertThat(cells).noneMatch(cell -> cell.matches("[=@+-].*"));
            assertThat(cells).map(ResultsCsv::unguard).isEqualTo(ARMS);
        }
        assertThat(out.resolve("report.html")).content().doesNotContain("<script>alert", "x) <b>");
        assertThat(new ObjectMapper().readTree(out.resolve("trace.json").toFile()))
                .isNotEmpty();
        assertThat(RunJson.read(out).points())
                .allSatisfy(point ->
                        assertThat(point.outcome().telemetry().counters()).isNotEmpty());
    }
}
