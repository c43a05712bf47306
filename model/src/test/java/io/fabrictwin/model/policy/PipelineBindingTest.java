package io.fabrictwin.model.policy;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.Studies;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.QueuePair;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class PipelineBindingTest {
    private static List<Integer> pipelines(Plan plan) {
        return IntStream.range(0, plan.contexts().size())
                .mapToObj(context ->
                        plan.wiring().queuePair(0, context, 8).sender().pipeline())
                .toList();
    }

    private static Plan channels(String policy, int queuePairs, boolean pointToPoint, int... ids) {
        PlanBuilder plan = new PlanBuilder(
                Studies.of(Studies.GIN).with(policy.split(" ")).points().get(0).settings());
        for (int id : ids) {
            plan.connect(new Connection(
                    "channel",
                    Context.Role.NET,
                    id,
                    0,
                    queuePairs,
                    pointToPoint,
                    plan.netTransport(),
                    Peers.of(rank -> new int[] {rank ^ 8}, rank -> new int[] {rank ^ 8})));
        }
        return plan.build();
    }

    @Test
    void idsRunDownwardAndWrapAtThe129thContext() {
        List<Integer> ids = Studies.gin("workload.contexts=130").contexts().stream()
                .map(Context::channelId)
                .toList();
        assertThat(ids).startsWith(255, 254).endsWith(128, 255, 254);
    }

    @Test
    void aWrappedIdReturnsToItsFirstPipeline() {
        List<Integer> pipelines = pipelines(Studies.gin("workload.contexts=129", "cluster.nic.pipelines=3"));
        assertThat(pipelines).startsWith(0, 1, 2, 0).endsWith(127 % 3, 0);
    }

    @Test
    void sharedZeroCrowdsOnePipeline() {
        assertThat(pipelines(Studies.gin("policy.channel_ids=shared-zero"))).containsExactly(0, 0, 0, 0);
        assertThat(pipelines(Studies.gin())).containsExactly(0, 1, 0, 1);
    }

    @Test
    void affinityIsFirstUseNotIdModuloTwo() {
        assertThat(pipelines(channels("env.RCCL_IB_UDMA_POLICY=0", 1, false, 5, 9, 7, 9)))
                .containsExactly(0, 1, 0, 1);
    }

    @Test
    void theDriversCursorCountsThreeQueuePairsForEachPeer() {
        for (String setting : List.of("env.RCCL_IB_UDMA_POLICY=DriverDefault", "env.NCCL_NET=IB")) {
            Plan plan = Studies.gin(setting);
            assertThat(pipelines(plan)).containsOnly(0);
            assertThat(plan.wiring().queuePair(0, 1, 8).receiver())
                    .isEqualTo(new QueuePair.End(0, 1, 3 * (16 + 8) + 1, false));
        }
        // Two sending pairs, two receiving ones and one for flushes: the next channel starts on the other pipeline.
        assertThat(pipelines(channels("env.RCCL_IB_UDMA_POLICY=DriverDefault", 2, false, 0, 1)))
                .containsExactly(0, 1, 1, 0);
    }

    @Test
    void splitConnectionUsesTheIdsParityAndTheQueuePair() {
        assertThat(pipelines(Studies.gin("env.RCCL_IB_UDMA_POLICY=SplitConnection")))
                .containsExactly(0, 1, 1, 0);
        assertThat(pipelines(channels("env.RCCL_IB_UDMA_POLICY=SplitConnection", 2, false, 3, 4)))
                .containsExactly(0, 1, 1, 0);
    }

    @Test
    void roundRobinActsOnPointToPointQueuePairsAlone() {
        String policy = "env.RCCL_IB_UDMA_POLICY=P2pRoundRobin";
        assertThat(pipelines(channels(policy, 2, true, 4, 4))).containsExactly(0, 1, 0, 1);
        assertThat(pipelines(channels(policy, 2, false, 4, 4))).containsOnly(0);
    }

    @Test
    void underSharingTheGroupPicksWhateverTheId() {
        assertThat(pipelines(Studies.gin("env.RCCL_IB_QP_SHARING_ENABLE=1", "policy.channel_ids=shared-zero")))
                .containsExactly(0, 1, 0, 1);
        assertThat(pipelines(Studies.gin("env.RCCL_IB_QP_SHARING_ENABLE=1", "env.RCCL_IB_COMM_NGROUPS=1")))
                .containsOnly(0);
        assertThat(pipelines(channels("env.RCCL_IB_QP_SHARING_ENABLE=1 env.RCCL_IB_COMM_NGROUPS=1", 2, false, 0)))
                .containsExactly(0, 1);
    }

    @Test
    void aContextThatSharesAChannelsIdSharesItsPipeline() {
        List<Integer> pipelines = pipelines(Studies.gin("workload.net_channels=256", "workload.contexts=2"));
        assertThat(pipelines.subList(256, 258)).containsExactly(pipelines.get(255), pipelines.get(254));
    }

    @Test
    void anExplicitMapWinsAndRepeats() {
        assertThat(pipelines(Studies.gin("policy.pipeline_map=[1,1,0]", "policy.channel_ids=shared-zero")))
                .containsExactly(1, 1, 0, 1);
        assertThatThrownBy(() -> Studies.gin("policy.pipeline_map=[2]")).hasMessageContaining("no pipeline 2");
    }
}
