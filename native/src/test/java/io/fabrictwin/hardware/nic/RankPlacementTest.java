package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.bootstrap.ProcessIdentity;
import io.fabrictwin.hardware.bootstrap.RankProcess;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.units.Size;
import java.util.BitSet;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class RankPlacementTest {
    private static RankPlacement seat(NicTransport transport, String plan, String... hosts) {
        List<RankProcess> group = IntStream.range(0, hosts.length)
                .mapToObj(i -> new RankProcess(i, new ProcessIdentity(hosts[i], "", i), "", new BitSet(), Size.GIB))
                .toList();
        return new RankPlacement(
                Footprint.of(new Survey(Cases.plan("loopback.yaml " + plan), transport.traits(), false)),
                group,
                transport);
    }

    @Test
    void aNodesRanksShareAHostHoweverTheLauncherDealsThem() {
        RankPlacement placement = seat(NicTransport.VERBS, "cluster.gpus_per_node=2", "a", "b", "a", "b", "a", "b");
        assertThat(placement.members().values()).extracting(RankProcess::index).containsExactly(0, 2, 1, 3);
        assertThat(placement.seatOf(3).gpu()).isEqualTo(1);
    }

    @Test
    void refusesWhatCannotWork() {
        assertThatThrownBy(() -> seat(NicTransport.SHM, "", "a", "b"))
                .hasMessageContaining("shm does not reach another host");
        assertThatThrownBy(() -> seat(NicTransport.TCP, "cluster.nodes=3", "a", "a", "b"))
                .hasMessageContaining("needs 3 nodes");
        assertThatThrownBy(() -> seat(NicTransport.TCP, "workload.bytes=1GiB", "a", "b"))
                .hasMessageContaining("which has 1 GiB free");
    }
}
