package io.fabrictwin.validation.predict;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.Lab;
import java.util.List;
import org.junit.jupiter.api.Test;

class DecisiveAssumptionsTest {
    private static List<String> decisive(String rivalLatency) {
        Study study = Lab.study("""
                cluster: {profile: mi355x-pollara, nodes: 2}
                workload: {kind: ping-pong, bytes: 8}
                arms:
                  assumed: {}
                  stated: {cluster.nic.latency: %s}
                """.formatted(rivalLatency));
        Point winner = study.points().get(0);
        Point rival = study.points().get(1);
        return DecisiveAssumptions.between(winner, Lab.micros(winner), rival, Lab.micros(rival), Lab.SIMULATOR);
    }

    @Test
    void onlyAnAssumptionThatCanOvertakeTheLeadIsNamed() {
        // The profile assumes 4 us, which is tried at 2 and 8.
        assertThat(decisive("5us")).containsExactly("cluster.nic.latency=8us");
        assertThat(decisive("8.2us")).isEmpty();
    }
}
