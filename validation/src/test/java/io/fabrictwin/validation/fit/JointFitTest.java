package io.fabrictwin.validation.fit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.assertj.core.api.Assertions.withinPercentage;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.pairing.Pairing;
import java.util.List;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

class JointFitTest {
    private static final String LAUNCH = "cluster.collectives.launch_cost";
    private static final String LINK = "cluster.interconnect.rate";

    private static String rows(String profile, String... truth) {
        return Lab.study(
                        "workload.kind: collective\nsweep: {workload.bytes: [1K, 4K, 256M, 1G]}",
                        "cluster.gpus_per_node=4",
                        "env.NCCL_ALGO=Ring",
                        "cluster.profile=" + profile)
                .with(truth)
                .points()
                .stream()
                .map(point -> profile + "," + point.coordinates().get(Columns.BYTES) + "," + Lab.micros(point) + "\n")
                .collect(Collectors.joining());
    }

    private static JointFit.Shared shared(String profile, String key, String start) {
        return new JointFit.Shared(profile + "/collectives.yaml", key, new Node.Scalar(start, Origin.of("test")));
    }

    @Test
    void aLibrarysCostIsSharedAndALinksRateIsNot() {
        Pairing pairing = Lab.pair(
                Lab.study(
                        "{cluster: {profile: ideal, gpus_per_node: 4}, workload.kind: collective, env.NCCL_ALGO: Ring}"),
                "cluster.profile,bytes,time_us\n" + rows("h100-ib", LAUNCH + "=15us")
                        + rows("gh200-slingshot", LAUNCH + "=15us", LINK + "=80GB/s"));
        JointFit fit = Lab.CALIBRATOR.jointFit(
                pairing, List.of(shared("nccl-costs", LAUNCH, "7us"), shared("gh200-slingshot", LINK, "120GB/s")));
        List<JointFit.Value> values = fit.fit().values();
        assertThat((double) Time.parse(values.get(0).text())).isCloseTo(15e6, withinPercentage(2));
        assertThat(Rate.parse(values.get(1).text())).isCloseTo(80e9, withinPercentage(2));

        // Without its own rows, a cluster gets the launch cost from the other, and its link goes back to the start.
        double[] heldOut = fit.heldOut(pairing, row -> row.point().profile().name());
        assertThat(heldOut[4]).isCloseTo(0, within(0.02));
        assertThat(heldOut[7]).isCloseTo(Math.log(80.0 / 120), within(0.05));
    }
}
