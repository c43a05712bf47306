package io.fabrictwin.model.workload.putstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.model.Studies;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.plan.Plan;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class PutStreamTest {
    private static Plan plan(String... assignments) {
        return Studies.of(
                        "cluster: {profile: p5en-efa, nodes: 2, gpus_per_node: 2}\nworkload: {kind: put-stream, bytes: 16}")
                .with(assignments)
                .points()
                .get(0)
                .plan();
    }

    @Test
    void lanesShareOutThePutsToTheRailPeer() {
        List<Long> offsets = new ArrayList<>();
        Op op = new Op();
        for (Lane lane :
                plan("workload.posting_lanes=3", "workload.ending=flush").lanes(1)) {
            for (long index = 0; index < lane.script().size(); index++) {
                lane.script().op(index, op);
                if (op.kind() == OpKind.PUT) {
                    assertThat(op.peer()).isEqualTo(3);
                    assertThat(op.isAggregate()).isTrue();
                    offsets.add(op.target().offset());
                }
            }
        }
        assertThat(offsets).containsExactly(0L, 16L, 32L, 48L, 64L, 80L, 96L, 112L);
    }

    @Test
    void refusesWhatCannotBeLaidOut() {
        assertThatThrownBy(() -> plan("cluster.nodes=1")).hasMessageContaining("at least 2");
        assertThatThrownBy(() -> plan("workload.posting_lanes=9")).hasMessageContaining("cannot share 8 puts");
    }
}
