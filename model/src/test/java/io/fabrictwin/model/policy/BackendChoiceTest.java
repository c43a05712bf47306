package io.fabrictwin.model.policy;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.Studies;
import io.fabrictwin.model.result.Columns;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class BackendChoiceTest {
    private static String backend(String rule, String... more) {
        String[] all = Stream.concat(Stream.of("policy.backend_rule=" + rule), Stream.of(more))
                .toArray(String[]::new);
        return Studies.gin(all).jobs().get(0).facts().get(Columns.BACKEND);
    }

    @ParameterizedTest
    @CsvSource({
        "IB-CAST,ionic,none,ib-cast,ib-cast",
        "ROCM-IB,ionic,none,generic-ib,ib-cast",
        "unset,ionic,none,generic-ib,ib-cast",
        "unset,generic,none,generic-ib,generic-ib",
        "IB,ionic,none,generic-ib,generic-ib",
        "IB-CAST,ionic,anp,ib-cast,generic-ib",
        "ROCM-IB,ionic,anp,generic-ib,generic-ib",
        "unset,ionic,anp,generic-ib,generic-ib",
        "IB,ionic,anp,generic-ib,generic-ib",
        "socket,ionic,none,socket,socket"
    })
    void followsTheTable(String net, String family, String plugin, String literal, String followDataPath) {
        String[] settings = {"env.NCCL_NET=" + net, "cluster.nic.family=" + family, "env.NCCL_NET_PLUGIN=" + plugin};
        assertThat(backend("literal", settings)).isEqualTo(literal);
        assertThat(backend("follow-data-path", settings)).isEqualTo(followDataPath);
    }

    @Test
    void theNewRuleTriesGenericIbBeforeSockets() {
        assertThat(backend("follow-data-path", "cluster.failing_backends=[ib-cast]"))
                .isEqualTo("generic-ib");
        assertThat(backend("follow-data-path", "cluster.failing_backends=[ib-cast, generic-ib]"))
                .isEqualTo("socket");
    }

    @Test
    void theOldRuleFallsStraightToSockets() {
        assertThat(backend("literal", "env.NCCL_NET=IB-CAST", "cluster.failing_backends=[ib-cast]"))
                .isEqualTo("socket");
    }

    @Test
    void oneNoteNamesTheBackend() {
        assertThat(Studies.gin("cluster.failing_backends=[ib-cast]").notes())
                .containsOnlyOnce("GIN backend: generic-ib (ib-cast could not start).");
    }
}
