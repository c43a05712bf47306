package io.fabrictwin.model.study;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.stream.PingPong;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RetiredKeysTest {
    private static final Workload WITH_RETIRED_KEY = new Workload() {
        private final Workload real = new PingPong();

        @Override
        public String kind() {
            return "mine";
        }

        @Override
        public List<Key<?>> keys() {
            return Stream.concat(
                            real.keys().stream(),
                            Stream.<Key<?>>of(Key.retired("cluster.old_cost", Types.TIME, "Use new_cost.")))
                    .toList();
        }

        @Override
        public void compile(Settings settings, PlanBuilder plan) {
            real.compile(settings, plan);
        }
    };

    @ParameterizedTest
    @CsvSource({"'profile: ideal, old_cost: 1us', s.yaml:1", "profile: p.yaml, p.yaml:2"})
    void aRetiredKeyIsAcceptedWithOneNote(String cluster, String place, @TempDir Path folder) throws IOException {
        Files.writeString(folder.resolve("p.yaml"), "extends: ideal\nold_cost: 1us\n");
        Study study = Study.parse(
                "cluster: {nodes: 2, " + cluster + "}\nworkload: {kind: mine, bytes: 8}",
                folder.resolve("s.yaml"),
                WITH_RETIRED_KEY);
        assertThat(study.warnings())
                .singleElement()
                .asString()
                .endsWith(place + ": cluster.old_cost: No longer used. Use new_cost.");
    }
}
