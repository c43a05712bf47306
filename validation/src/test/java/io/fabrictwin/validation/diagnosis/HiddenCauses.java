package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.Lab;
import io.fabrictwin.validation.Logs;
import io.fabrictwin.validation.pairing.Batch;
import io.fabrictwin.validation.regression.RunChange;
import io.fabrictwin.validation.regression.RunMatcher;
import java.util.List;
import java.util.Optional;

/** Hides a cause in a simulated log with noise, and asks for it back. Run it to measure how often that succeeds. */
public final class HiddenCauses {
    private static final double NOISE = 0.02;

    private final Study healthy;

    HiddenCauses(String profile, int gpus, String sizes) {
        healthy = Lab.study("cluster: {profile: " + profile + ", nodes: 2, gpus_per_node: " + gpus
                + "}\nworkload: {kind: collective}\nsweep: {workload.bytes: [" + sizes + "]}");
    }

    Study healthy() {
        return healthy;
    }

    CauseRanking diagnose(long seed, String... settings) {
        return diagnose(Lab.measure(healthy, NOISE, seed), Lab.measure(healthy.with(settings), NOISE, ~seed));
    }

    CauseRanking diagnose(String before, String after) {
        RunChange change = RunMatcher.match(Logs.read(before), Logs.read(after), 5, "");
        return new Diagnostician(Lab.SIMULATOR, Batch.IN_TURN, line -> {}).diagnose(change, healthy);
    }

    /** Takes a profile, the GPUs of a node, a seed, and then pairs of a cause's name and its setting. */
    public static void main(String[] args) {
        HiddenCauses lab = new HiddenCauses(
                args[0],
                Integer.parseInt(args[1]),
                "1K, 4K, 16K, 64K, 256K, 1M, 2M, 4M, 8M, 16M, 32M, 64M, 128M, 256M, 512M, 1G");
        for (int i = 3; i < args.length; i += 2) {
            long start = System.nanoTime();
            CauseRanking ranking = lab.diagnose(Long.parseLong(args[2]) + i, args[i + 1]);
            String hidden = args[i];
            List<String> names =
                    ranking.causes().stream().map(each -> each.cause().name()).toList();
            Optional<RankedCause> found = ranking.causes().stream()
                    .filter(each -> each.cause().name().equals(hidden))
                    .findFirst();
            System.out.println(args[i + 1] + ": "
                    + (ranking.points().isEmpty() ? "not slower" : "place " + (names.indexOf(hidden) + 1))
                    + found.map(each ->
                                    ", " + each.fit() + " as " + each.cause().setting() + ", among "
                                            + ranking.fitting().size() + ", still confused with "
                                            + each.check()
                                                    .map(RankedCause.Check::confusedWith)
                                                    .orElse(List.of()))
                            .orElse("")
                    + ", " + (System.nanoTime() - start) / 1_000_000_000 + " s");
        }
    }
}
