package io.fabrictwin.model.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Studies;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.StudySummary;
import io.fabrictwin.model.units.Time;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StudyTest {
    private static final String SWEPT = Studies.GIN + """
            arms:
              one: {workload.contexts: 1}
              two: {workload: {contexts: 2}}
            sweep:
              workload.bytes: [1K, 2K]
              cluster.nic.port_rate: [100Gb/s, 25GB/s]
            """;

    private static List<Integer> contexts(Study study) {
        return study.points().stream()
                .map(point -> point.plan().contexts().size())
                .toList();
    }

    @Test
    void pointsAreArmsTimesEveryCombination() {
        assertThat(Studies.of(SWEPT).points().stream()
                        .map(point ->
                                String.join(" ", point.coordinates().cells().values())))
                .hasSize(8)
                .startsWith("one 1024 12500000000", "one 1024 25000000000", "one 2048 12500000000")
                .endsWith("two 2048 25000000000");
    }

    @Test
    void setWinsOverArmsAndReplacesASweep() {
        assertThat(contexts(Studies.of(SWEPT).with("workload.contexts=3", "workload.bytes=1M")))
                .containsExactly(3, 3, 3, 3);
        assertThat(contexts(Studies.of(Studies.GIN).with("workload.contexts=[1,2,4]")))
                .containsExactly(1, 2, 4);
        assertThat(contexts(Studies.of(SWEPT).onlyArms(List.of("two")))).containsExactly(2, 2, 2, 2);
    }

    @Test
    void aListIsAValueWhereTheKeyTakesOne() {
        assertThat(Studies.of(Studies.GIN).with("policy.pipeline_map=[0,1]").points())
                .hasSize(1);
        assertThat(Studies.of(Studies.GIN)
                        .with("policy.pipeline_map=[[0,1],[0]]")
                        .points())
                .hasSize(2);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "\"  context: 2\"|s.yaml:7: unknown key 'workload.context'; did you mean 'workload.contexts'?",
                "\"  nodes: 2\"|did you mean 'cluster.nodes'?",
                "sweeps: {}|did you mean 'sweep'?",
                "\"  bytes: 1\"|s.yaml:7: duplicate key 'bytes', first given at s.yaml:6",
                "workload.bytes: 1|s.yaml:7: duplicate key 'workload.bytes'",
                "cluster.nic.port_rate: 400|s.yaml:7: cluster.nic.port_rate: '400' has no unit",
                "cluster.nic.pipelines: 0|s.yaml:7: cluster.nic.pipelines: '0' must be a whole number from 1",
                "\"  contexts: [1, 2]\"|s.yaml:7: workload.contexts takes one value here",
                "\"  contexts:\"|s.yaml:7: workload.contexts has no value",
                "\"  pattern: rng\"|did you mean 'ring'?",
                "sweep: {workload.contexts: []}|s.yaml:7: the sweep over workload.contexts is empty",
                "sweep: {workload.bytes: [1K, 1024]}|twice",
                "sweep: {cluster.nodes: [1]}|s.yaml:7: cluster.nodes: the pattern rail-peer needs a second node",
                "arms: {a: {cluster.profile: mi355x}}|neither a built-in profile",
                "format_version: 2|s.yaml:7: this file has format version 2",
                "name: [a|not valid YAML",
                "name: &a [*a]|aliases"
            })
    void refusesBadInputWithItsPlaceAndMend(String line, String message) {
        assertThatThrownBy(() -> Studies.of(Studies.GIN + line + "\n").warnings())
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining(message);
    }

    @Test
    void warnsOfSettingsThatCannotMatter() {
        List<String> warnings = Studies.of(Studies.GIN
                        + "env: {NCCL_DEBUG: INFO}\npolicy: {input_guard: none}\ncluster.interconnect.rate: 1GB/s\n")
                .warnings();
        assertThat(warnings)
                .hasSize(3)
                .anyMatch(warning -> warning.startsWith("s.yaml:7: env.NCCL_DEBUG is not modelled"))
                .anyMatch(warning -> warning.startsWith("s.yaml:8: policy.input_guard has no effect"));
    }

    @Test
    void aSettingThatMattersToOneArmGetsNoWarning() {
        assertThat(Studies.of(Studies.GIN
                                + "env.RCCL_IB_UDMA_POLICY: DriverDefault\narms: {a: {env.NCCL_NET: IB}, b: }\n")
                        .warnings())
                .isEmpty();
    }

    @Test
    void readsAFileAsWindowsSavesIt(@TempDir Path folder) throws IOException {
        Path file = folder.resolve("Saved.YAML");
        for (var charset : List.of(StandardCharsets.UTF_8, StandardCharsets.UTF_16LE)) {
            Files.writeString(
                    file,
                    "\uFEFF"
                            + SWEPT.replace("\n", "\r\n")
                                    .replace("cluster", "Cluster")
                                    .replace("gin-put", "GIN-PUT"),
                    charset);
            assertThat(Study.load(file).name()).isEqualTo("Saved");
            assertThat(Study.load(file).summary().parameters())
                    .extracting(StudySummary.Parameter::key)
                    .isEqualTo(Studies.of(SWEPT).summary().parameters().stream()
                            .map(StudySummary.Parameter::key)
                            .toList());
        }
    }

    @Test
    void anchorsAndMergesWork() {
        assertThat(contexts(
                        Studies.of(Studies.GIN + "arms:\n  a: &a {workload.contexts: 3}\n  b: {<<: *a, seed: 2}\n")))
                .containsExactly(3, 3);
    }

    @Test
    void aProfileExtendsAnotherFromItsOwnFolder(@TempDir Path folder) throws IOException {
        Path site = Files.createDirectory(folder.resolve("site"));
        Files.writeString(
                site.resolve("base.yaml"), "extends: ideal\nnic: {pipelines: {value: 3, assumed: a guess}}\n");
        Files.writeString(site.resolve("top.yaml"), "extends: base.yaml\ncluster: {nic: {port_rate: 1GB/s}}\n");
        Study study = Study.parse(Studies.GIN.replace("mi355x-pollara", "site/top.yaml"), folder.resolve("s.yaml"));
        Nic nic = study.points().get(0).plan().cluster().nic();
        assertThat(List.of(nic.pipelines(), nic.portRate(), nic.latency())).isEqualTo(List.of(3, 1e9, 2 * Time.US));
        assertThat(study.summary().parameters())
                .contains(new StudySummary.Parameter("cluster.nic.pipelines", "3", Basis.ASSUMED, "a guess"));

        Files.writeString(site.resolve("base.yaml"), "extends: top.yaml\n");
        assertThatThrownBy(() -> Profiles.load(site.resolve("top.yaml").toString()))
                .hasMessageContaining("circle");
    }

    @Test
    void everyBuiltInValueNamesItsSource() {
        for (String name : Profiles.names()) {
            assertThat(Profiles.load(name).settings())
                    .as(name)
                    .isNotEmpty()
                    .allMatch(setting ->
                            setting.basis() != Basis.STATED && !setting.source().isEmpty());
        }
    }

    @Test
    void severalWorkloadsShareOnePlan() {
        Study study =
                Studies.of(Studies.GIN + "workloads:\n  small: {bytes: 1K, contexts: 1}\n  large: {pattern: ring}\n");
        Plan plan = study.points().get(0).plan();
        assertThat(plan.jobs())
                .extracting(
                        job -> job.facts().get(Columns.JOB) + " " + job.facts().get(Columns.BYTES))
                .containsExactly("small 1024", "large 4194304");
        assertThat(plan.contexts()).extracting(Context::channelId).containsExactly(255, 254, 253, 252, 251);
        assertThat(study.warnings()).isEmpty();
    }

    @Test
    void refusesInputPastTheLimits() {
        String hundred =
                IntStream.rangeClosed(1, 100).mapToObj(String::valueOf).collect(Collectors.joining(",", "[", "]"));
        assertThatThrownBy(() -> Studies.of(Studies.GIN)
                        .with("seed=" + hundred, "workload.contexts=" + hundred, "workload.puts=" + hundred)
                        .points())
                .hasMessageContaining("100,000 points");
        assertThatThrownBy(() -> Studies.gin("cluster.nodes=1000000")).hasMessageContaining("1,048,576 ranks");
        assertThatThrownBy(() -> Studies.of("a: " + "[".repeat(5000)))
                .isInstanceOf(BadInputException.class)
                .hasMessageContaining("Nesting");
        StringBuilder bomb = new StringBuilder("a0: &a0 [x, x, x, x]\n");
        IntStream.range(1, 30)
                .forEach(i -> bomb.append("a%d: &a%1$d [*a%d, *a%2$d, *a%2$d, *a%2$d]\n".formatted(i, i - 1)));
        assertThatThrownBy(() -> Studies.of(bomb.toString())).hasMessageContaining("1,000,000 values");
    }

    @Test
    void anEndlessWordIsRefusedBeforeItIsParsed() {
        assertThatThrownBy(() -> Studies.of(Studies.GIN + "name: " + "x".repeat((1 << 20) + 1)))
                .hasMessageContaining("s.yaml:7: this line is past the limit of 1 MiB without a space");
    }
}
