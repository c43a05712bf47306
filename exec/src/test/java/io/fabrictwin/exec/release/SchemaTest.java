package io.fabrictwin.exec.release;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import com.networknt.schema.JsonSchema;
import com.networknt.schema.JsonSchemaFactory;
import com.networknt.schema.SpecVersion;
import io.fabrictwin.exec.Cli;
import io.fabrictwin.model.study.Study;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Holds the generated schemas to another implementation of JSON Schema. */
class SchemaTest {
    private static final YAMLMapper YAML = new YAMLMapper();

    private static JsonSchema schema(String of) {
        return JsonSchemaFactory.getInstance(SpecVersion.VersionFlag.V202012)
                .getSchema(Cli.run("schema", of).exited(0).out());
    }

    private static List<Path> yamlUnder(String... folders) throws IOException {
        List<Path> found = new ArrayList<>();
        for (String folder : folders) {
            try (Stream<Path> files = Files.walk(Cli.ROOT.resolve(folder))) {
                files.filter(file -> file.toString().endsWith(".yaml")).forEach(found::add);
            }
        }
        return found;
    }

    @Test
    void everyExampleAndStarterFitsTheStudySchemaAndLoads() throws IOException {
        JsonSchema schema = schema("study");
        for (Path file : yamlUnder("examples", "exec/src/main/resources")) {
            assertThat(schema.validate(YAML.readTree(file.toFile())))
                    .as("%s", file)
                    .isEmpty();
            assertThat(Study.load(file).points()).isNotEmpty();
        }
    }

    @Test
    void everyBuiltInProfileFitsTheProfileSchema() throws IOException {
        JsonSchema schema = schema("profile");
        for (Path file : yamlUnder("model/src/main/resources/io/fabrictwin/model/profiles")) {
            assertThat(schema.validate(YAML.readTree(file.toFile())))
                    .as("%s", file)
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "clustre: {}",
                "cluster: {nodes: 0}",
                "cluster: {nic: {delivery: sideways}}",
                "workload: {kind: none}"
            })
    void theSchemaRefusesWhatTheTwinRefuses(String yaml) throws IOException {
        assertThat(schema("study").validate(YAML.readTree(yaml))).isNotEmpty();
    }
}
