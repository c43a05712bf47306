package io.fabrictwin.model.hardware;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.Studies;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ClusterTest {
    private static Cluster racks(int nodes) {
        return Studies.gin(
                        "cluster.profile=h100-ib",
                        "cluster.gpus_per_node=4",
                        "cluster.interconnect.nodes_per_domain=18",
                        "cluster.nodes=" + nodes)
                .cluster();
    }

    private static List<String> direct(Cluster cluster, int from, int to) {
        Fabric fabric = new Fabric(cluster, 0);
        return Arrays.stream(fabric.direct(from, Memory.GPU, to, Memory.GPU).resources())
                .mapToObj(fabric::name)
                .filter(name -> !name.endsWith("memory"))
                .toList();
    }

    @ParameterizedTest
    @CsvSource({"2, 1, 8", "18, 1, 72", "36, 2, 72", "64, 4, 64", "20, 2, 40"})
    void aJobTakesTheSameNumberOfHostsFromEachDomain(int nodes, int domains, int gpus) {
        assertThat(racks(nodes).domains()).isEqualTo(domains);
        assertThat(racks(nodes).gpusPerDomain()).isEqualTo(gpus);
    }

    @Test
    void hostsThatNoDomainsDivideAreRefused() {
        assertThatThrownBy(() -> racks(19)).hasMessageContaining("19 nodes do not fill domains of 18 evenly");
    }

    @Test
    void storesCrossHostsInsideADomain() {
        Cluster cluster = racks(36);
        assertThat(cluster.sameHost(0, 71)).isFalse();
        assertThat(cluster.canLoadStore(0, 71)).isTrue();
        assertThat(cluster.canLoadStore(71, 72)).isFalse();
        assertThat(direct(cluster, 0, 71)).containsExactly("node0/gpu0/nvlink/tx", "node17/gpu3/nvlink/rx");
    }

    @Test
    void eachPairOfAMeshHasItsOwnLink() {
        Cluster cluster = Studies.gin("cluster.interconnect.kind=mesh").cluster();
        assertThat(direct(cluster, 1, 2)).containsExactly("node0/gpu1/nvlink2");
        assertThat(direct(cluster, 1, 3)).containsExactly("node0/gpu1/nvlink3");
    }
}
