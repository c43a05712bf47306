package io.fabrictwin.validation.pairing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.collective.CollectiveKeys;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.Logs;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class PairingTest {
    private static final String P5 = "cluster: {profile: p5-efa}";
    private static final String BARE = Logs.NCCL.substring(Logs.NCCL.indexOf("#       size"));

    private static List<Integer> layout(Pairing pairing) {
        Cluster cluster = pairing.points().get(0).plan().cluster();
        return List.of(cluster.nodes(), cluster.gpusPerNode());
    }

    @Test
    void theLogWinsOverTheStudy() {
        Pairing pairing =
                Lab.pair(Lab.study(P5 + "\nworkload: {kind: collective, op: broadcast}", "cluster.nodes=4"), Logs.NCCL);
        assertThat(layout(pairing)).containsExactly(2, 2);
        assertThat(pairing.points().get(0).settings().get(CollectiveKeys.OP)).isEqualTo(CollectiveOp.ALL_REDUCE);
        assertThat(pairing.warnings()).singleElement().asString().contains("cluster.nodes=2, which wins over --set");
        assertThat(pairing.notes()).anyMatch(note -> note.contains("1 row is left out for a size of 0"));
    }

    @Test
    void ranksWithoutNodesFillTheNodesUnlessTheUserPlacesThem() {
        Pairing filled = Lab.pair(Lab.study(P5), BARE);
        assertThat(layout(filled)).containsExactly(1, 4);
        assertThat(filled.notes()).anyMatch(note -> note.contains("taken to be 1 node of 4 GPUs"));
        assertThat(layout(Lab.pair(Lab.study(P5, "cluster.nodes=4"), BARE))).containsExactly(4, 1);
        assertThat(layout(Lab.pair(Lab.study("cluster: {profile: p5-efa, nodes: 2}"), BARE)))
                .containsExactly(2, 2);
    }

    @Test
    void setAndArmSelectRows() {
        String measured = Lab.measure(Lab.study(Lab.GIN), 0, 0);
        assertThat(Lab.pair(Lab.study(Lab.GIN, "workload.bytes=[1M,4MiB]"), measured, "NEW")
                        .rows())
                .extracting(row -> row.point().arm() + " " + row.bytes())
                .containsExactly("new 1048576", "new 4194304");
    }

    @Test
    void setSelectsOpsOfALogWithNoStudy() {
        String log =
                Logs.NCCL + Logs.NCCL.replace("all_reduce", "alltoall") + Logs.NCCL.replace("all_reduce", "sendrecv");
        assertThat(Lab.pair(Lab.study(P5, "workload.op=[all_reduce,sendrecv]"), log)
                        .rows())
                .extracting(MeasuredPoint::series)
                .containsOnly("all-reduce", "send-recv");
    }

    @Test
    void aRowFindsItsArmByItsKeys() {
        Pairing pairing = Lab.pair(Lab.study(Lab.GIN), "policy.channel_ids,bytes,time_us\nper-context,3M,100\n");
        assertThat(pairing.points().get(0).arm()).isEqualTo("new");
    }

    @Test
    void aRowOfOneJobSetsThatJobsSizeAlone() {
        Study study = Lab.study("""
                cluster: {profile: ideal, nodes: 2}
                workloads: {a: {kind: collective, bytes: 1K}, b: {kind: collective, bytes: 2K}}
                """);
        assertThat(Lab.pair(study, "job,bytes,time_us\nb,8K,5\n")
                        .points()
                        .get(0)
                        .plan()
                        .jobs())
                .extracting(job -> job.facts().get(Columns.BYTES))
                .containsExactly(1024L, 8192L);
    }

    @Test
    void aLogOfAnotherWorkloadNeedsNoArm() {
        assertThat(Lab.pair(Lab.study(Lab.GIN), Logs.PERFTEST).rows()).hasSize(4);
    }

    @Test
    void aBandwidthTakesItsSizeFromTheStudy() {
        Pairing pairing = Lab.pair(Lab.study(Lab.GIN, "workload.bytes=4MB"), "arm,gb_per_s\nold,40\n");
        assertThat(pairing.rows().get(0).timeUs()).contains(100.0);
    }

    @Test
    void anOpThatIsNotModelledIsLeftOutWithAWarning() {
        Pairing pairing = Lab.pair(Lab.study(P5), Logs.NCCL + Logs.NCCL.replace("all_reduce", "hypercube"));
        assertThat(pairing.rows()).hasSize(3);
        assertThat(pairing.warnings()).singleElement().asString().contains("does not model hypercube");
    }

    @Test
    void rowsFromRunAreSimulatedWithTheExecutorsCosts() {
        Pairing pairing = Lab.pair(Lab.study(Lab.GIN), "arm,engine,bytes,time_us\nold,native,8,2\n");
        assertThat(pairing.points().get(0).plan().byExecutor()).isTrue();
    }

    @Test
    void aRowThatFitsNoOnePointIsRefused() {
        Map.of(
                        "arm,bytes,time_us\nolde,8,2\n", "log.txt:2: the study has no arm 'olde'",
                        "bytes,time_us\n8,2\n", "could be of any arm",
                        "arm,time_us\nold,2\n", "the study sweeps workload.bytes",
                        "arm,bytes,workload.contexts,time_us\nold,8,many,2\n", "log.txt:2: workload.contexts")
                .forEach((text, message) -> assertThatThrownBy(() -> Lab.pair(Lab.study(Lab.GIN), text))
                        .isInstanceOf(BadInputException.class)
                        .hasMessageContaining(message));
    }

    @Test
    void aLoggedChoiceIsSimulatedAndADisagreementReported() {
        String log = Logs.NCCL.replace(
                "# Using devices",
                "node-a:11:11 [0] NCCL INFO AllReduce: 1073741824 Bytes -> Algo TREE proto LL channel{Lo..Hi}={0..2}");
        Pairing pairing = Lab.pair(Lab.study("cluster.profile: h100-ib"), log);
        assertThat(pairing.rows().get(2).facts().cells())
                .containsEntry("algorithm", "Tree")
                .containsEntry("protocol", "LL")
                .containsEntry("channels", "3");
        assertThat(pairing.warnings())
                .singleElement()
                .asString()
                .contains("the log ran Tree/LL/3", "is simulated", "1 GiB");
    }
}
