package io.fabrictwin.validation;

import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.validation.compare.Comparer;
import io.fabrictwin.validation.fit.Calibration;
import io.fabrictwin.validation.fit.Calibrator;
import io.fabrictwin.validation.fit.ProfileFile;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.pairing.Pairing;
import io.fabrictwin.validation.pairing.Selection;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Random;
import java.util.stream.Collectors;

/** Studies, and measurements of them that the simulator makes with seeded noise. */
public final class Lab {
    public static final Simulator SIMULATOR = new Simulator();
    public static final Comparer COMPARER = new Comparer(SIMULATOR, Batch.IN_TURN);
    public static final Calibrator CALIBRATOR = new Calibrator(SIMULATOR, Batch.IN_TURN, line -> {});

    /** Small enough to simulate many thousands of times. The old arm is bound by a pipeline, the new one by the port. */
    public static final String GIN = """
            cluster: {profile: mi355x-pollara, nodes: 2, gpus_per_node: 1}
            workload: {kind: gin-put, contexts: 2}
            env: {NCCL_NET: IB-CAST}
            arms:
              old: {policy.channel_ids: shared-zero}
              new: {policy.channel_ids: per-context}
            sweep:
              workload.bytes: [64K, 256K, 1M, 4M, 16M, 32M, 64M, 128M]
            """;

    private Lab() {}

    public static Study study(String yaml, String... sets) {
        return Study.parse(yaml, Path.of("study.yaml")).with(sets);
    }

    public static double micros(Point point) {
        return point.evaluate(SIMULATOR).rows().get(0).get(Columns.TIME_US);
    }

    /** @param noise the standard deviation of log time */
    public static String measure(Study truth, double noise, long seed) {
        Random random = new Random(seed);
        return truth.points().stream()
                .map(point -> point.arm() + "," + point.coordinates().get(Columns.BYTES) + ","
                        + Numbers.plain(micros(point) * Math.exp(noise * random.nextGaussian()), 10))
                .collect(Collectors.joining("\n", "arm,bytes,time_us\n", "\n"));
    }

    public static Pairing pair(Study study, String measured, String... arms) {
        return Pairing.of(study, Logs.read(measured), Selection.ofArms(arms));
    }

    public static Path save(Calibration calibration, Path file) throws IOException {
        String text = new ProfileFile(file, calibration.pairing()).text(calibration);
        Files.createDirectories(file.getParent());
        return Files.writeString(file, text);
    }
}
