package io.fabrictwin.sim;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.sim.telemetry.ChromeTrace;
import java.io.IOException;
import java.io.StringWriter;
import java.util.List;
import org.assertj.core.data.Offset;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TelemetryTest {
    private static final String PUTS = "kind: gin-put, contexts: 2, puts: 3, bytes: 600kB";

    @Test
    void aPortsRowHasItsBytesAndItsShareOfTheTime() {
        Row port = Plans.simulate(Plans.ideal(PUTS)).telemetry().counters().stream()
                .filter(row -> row.get(Telemetry.RESOURCE).equals("node1/nic0/port/tx"))
                .findFirst()
                .orElseThrow();
        assertThat(port.get(Telemetry.PAYLOAD_BYTES)).isEqualTo(600_000);
        assertThat(port.get(Columns.DOORBELLS)).isEqualTo(6);
        assertThat(port.get(Telemetry.UTILISATION)).isCloseTo(12.0 / 14, Offset.offset(1e-4));
    }

    @ParameterizedTest
    @CsvSource({"shared-zero, 1", "per-context, 2"})
    void channelIdsMixContextsThatTheSecondViewKeepsApart(String ids, int channels) {
        List<String> kinds =
                Plans.simulate(Plans.ideal(PUTS, "policy.channel_ids=" + ids)).telemetry().counters().stream()
                        .filter(row -> row.get(Telemetry.RESOURCE).startsWith("rank0/"))
                        .map(row -> row.get(Telemetry.KIND))
                        .toList();
        assertThat(kinds).filteredOn("channel"::equals).hasSize(channels);
        assertThat(kinds).filteredOn("context"::equals).hasSize(2);
    }

    @Test
    void aTraceHasEveryPutOfEveryRank() throws IOException {
        StringWriter json = new StringWriter();
        try (ChromeTrace trace = new ChromeTrace(json, 1)) {
            new Simulator().trace(Plans.ideal(PUTS), trace, "a \"label\"");
        }
        long bytes = 0;
        for (JsonNode event : new ObjectMapper().readTree(json.toString()).get("traceEvents")) {
            if (event.get("name").asText().equals("put")) {
                assertThat(event.get("dur").asDouble()).isEqualTo(4);
                bytes += event.at("/args/bytes").asLong();
            }
        }
        assertThat(bytes).isEqualTo(2 * 600_000);
    }
}
