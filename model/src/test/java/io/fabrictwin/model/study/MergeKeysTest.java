package io.fabrictwin.model.study;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MergeKeysTest {
    private static final String STUDY = """
            cluster: {profile: ideal, nodes: 2}
            workload: {kind: gin-put}
            arms:
              one: &nested {workload: &inner {contexts: 1, puts: 7}}
              three: &dotted {workload.contexts: 3}
              merged: %s
            """;

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {<<: *nested, workload.contexts: 2} | 2
            {workload.contexts: 2, <<: *nested} | 2
            {<<: *dotted, workload: {contexts: 2}} | 2
            {<<: *dotted, Workload.Contexts: 2} | 2
            {workload: {<<: *inner}, workload.contexts: 2} | 2
            {<<: [*dotted, *nested]} | 3
            {<<: [*nested, *dotted]} | 1
            {<<: [{<<: *nested}, *dotted]} | 1
            {<<: {<<: *nested, workload.contexts: 2}} | 2
            """)
    void aMappingsOwnKeyWinsAndThenTheFirstMerged(String arm, String contexts) {
        assertThat(value(arm, "workload.contexts")).isEqualTo(contexts);
    }

    @Test
    void theOtherMergedKeysStay() {
        assertThat(value("{<<: *nested, workload.contexts: 2}", "workload.puts"))
                .isEqualTo("7");
    }

    @Test
    void twoOwnKeysAreStillADuplicate() {
        assertThatThrownBy(() -> value("{<<: *dotted, workload: {puts: 1}, workload.puts: 2}", "workload.puts"))
                .hasMessageContaining("duplicate key 'workload.puts'");
    }

    private static String value(String arm, String key) {
        Point merged =
                Study.parse(STUDY.formatted(arm), Path.of("s.yaml")).points().get(2);
        return merged.settings().setting(key).orElseThrow().value().text();
    }
}
