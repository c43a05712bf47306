package io.fabrictwin.exec.desktop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.study.Study;
import java.nio.file.Path;
import java.util.List;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.Combinators;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class YamlTextTest {
    private static final String STUDY = """
            # The question 😀
            cluster:
              Profile: ideal # for closed forms
              nic: {pipelines: 2, port_rate: 400Gb/s}
              # about the workload

            workload.kind: collective
            arms:
              v1.2: {policy.posting: proxy}
            sweep:
              workload.bytes: # sizes
                - 1K # small
                - 2K
            # the end
            """;

    @Test
    void aChangedValueLeavesEveryOtherCharacter() {
        assertThat(with("cluster.profile", "p5-efa")).isEqualTo(STUDY.replace("ideal", "p5-efa"));
        assertThat(with("cluster.nic.pipelines", "4")).isEqualTo(STUDY.replace("pipelines: 2", "pipelines: 4"));
        assertThat(with("workload.kind", "stream")).isEqualTo(STUDY.replace("collective", "stream"));
        assertThat(with("arms.v1.2.policy.posting", "gpu-direct")).isEqualTo(STUDY.replace("proxy", "gpu-direct"));
    }

    @Test
    void aNewKeyJoinsTheDeepestSectionThatHoldsIt() {
        assertThat(with("cluster.nodes", "4")).contains("400Gb/s}\n  nodes: 4\n  # about the workload");
        assertThat(with("cluster.nic.mtu", "4K")).contains("400Gb/s, mtu: 4K}");
        assertThat(with("env.NCCL_ALGO", "Ring")).endsWith("- 2K\nenv:\n  NCCL_ALGO: Ring\n# the end\n");
    }

    @Test
    void aValueOverSeveralLinesKeepsItsComments() {
        assertThat(with("sweep.workload.bytes", "[4K, 8K]"))
                .contains("  # sizes\n  # small\n  workload.bytes: [4K, 8K]\n# the end");
    }

    @Test
    void aRemovedKeyLeavesItsComment() {
        assertThat(new YamlText(STUDY).without("cluster.profile").text())
                .contains("cluster:\n  # for closed forms\n  nic:");
        assertThat(new YamlText(STUDY).without("cluster.nic.pipelines").text()).contains("{port_rate: 400Gb/s}");
    }

    @Test
    void anEditThatAnAliasWouldSpreadIsRefused() {
        YamlText tied = new YamlText("cluster: {nodes: &n 2, gpus_per_node: *n}\n");

        assertThatThrownBy(() -> tied.with("cluster.gpus_per_node", "4")).hasMessageContaining("edit it as YAML");
    }

    @Property(tries = 200, seed = "9")
    void anyEditsKeepTheCommentsAndReadBackAsTyped(@ForAll("edits") List<List<String>> edits) {
        YamlText yaml = new YamlText(STUDY);
        for (List<String> edit : edits) {
            String typed = edit.get(1);
            yaml = typed.isEmpty() ? yaml.without(edit.get(0)) : yaml.with(edit.get(0), typed);
            assertThat(yaml.get(edit.get(0)).map(Node::text).orElse("")).isEqualTo(typed);
        }
        assertThat(yaml.text())
                .contains(
                        "# The question",
                        "# for closed forms",
                        "# about the workload",
                        "# sizes",
                        "# small",
                        "# the end");
    }

    @Provide
    Arbitrary<List<List<String>>> edits() {
        Arbitrary<String> paths = Arbitraries.of(
                "seed",
                "cluster.profile",
                "cluster.nodes",
                "cluster.nic.pipelines",
                "cluster.nic.port_rate",
                "workload.kind",
                "workload.op",
                "sweep.workload.bytes",
                "sweep.cluster.nodes",
                "arms.v1.2.policy.posting");
        Arbitrary<String> values = Arbitraries.of(
                "", "", "4", "1.5 us", "[1, 2]", "[1,", "a: b", "it's # not", "}", "*x", "-", "null", "😀");
        return Combinators.combine(paths, values)
                .as((path, value) -> List.of(path, value))
                .list()
                .ofMaxSize(8);
    }

    @Test
    void aStudySavedElsewhereStillFindsItsModel(@TempDir Path folder) {
        Path example = Cli.example("weight-sync-check.yaml");
        Draft draft = Draft.open(example);

        Draft saved = draft.save(draft.text(), folder.resolve("mine.yaml"));

        assertThat(Study.load(saved.file()).warnings())
                .isEqualTo(Study.load(example).warnings());
    }

    private static String with(String path, String typed) {
        return new YamlText(STUDY).with(path, typed).text();
    }
}
