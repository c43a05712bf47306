package io.fabrictwin.sim.check;

import static io.fabrictwin.sim.check.Programs.plenty;
import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.sim.Simulator;
import io.fabrictwin.sim.check.machine.Execution;
import io.fabrictwin.sim.check.machine.MemoryAccess;
import io.fabrictwin.sim.check.proof.HappensBefore;
import io.fabrictwin.sim.check.search.Hazards;
import io.fabrictwin.sim.check.search.StateSearch;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import java.nio.file.Path;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;

/** The proof, the reduced search and the simulator, each against a search of every state. */
class RandomProtocolsTest {
    /** For a longer hunt, set -Dcheck.seeds and -Dcheck.first. */
    private static final int SEEDS = Integer.getInteger("check.seeds", 1000);

    private static final int FIRST = Integer.getInteger("check.first", 0);

    private final Map<String, Integer> seen = new TreeMap<>();

    @Test
    void everyMethodAgreesWithAnUnreducedSearch() {
        for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
            Plan plan = RandomProtocol.plan(seed);
            UnrolledPlan code = Programs.unrolled(plan);
            Exhaustive truth = new Exhaustive(code);
            if (truth.isComplete()) {
                long failing = seed;
                Supplier<String> listing = () -> RandomProtocol.describe(failing);
                checkVerdict(plan, truth, listing);
                checkSearchAlone(code, truth, listing);
                checkOrder(code, truth, listing);
                checkSimulator(RandomProtocol.plan(seed, noise(seed)), truth, listing);
            }
        }
        assertThat(seen).as("each verdict is reached by each method").hasSize(6).allSatisfy((kind, count) -> assertThat(
                        count)
                .isGreaterThan(2));
    }

    @Test
    void everyFormOfTheLanguageAgreesWithAnUnreducedSearch() {
        for (long seed = FIRST; seed < FIRST + SEEDS / 4; seed++) {
            String yaml = RandomProgram.yaml(seed);
            Study study = Study.parse(yaml, Path.of("random.yaml"));
            Plan plan = Programs.plan(study);
            UnrolledPlan code = Programs.unrolled(plan);
            Exhaustive truth = new Exhaustive(code);
            if (truth.isComplete()) {
                String listing = "seed " + seed + "\n" + yaml;
                checkVerdict(plan, truth, () -> listing);
                checkSearchAlone(code, truth, () -> listing);
                checkOrder(code, truth, () -> listing);
                checkSimulator(Programs.plan(study.with(noise(seed))), truth, () -> listing);
            }
        }

        assertThat(seen.get("ok by happens-before")).isGreaterThan(SEEDS / 20);
        assertThat(seen).containsKeys("race by happens-before", "hang by happens-before", "hang by search");
    }

    private static String[] noise(long seed) {
        return new String[] {"seed=" + seed, "workload.jitter=300%", "workload.straggler.delay=" + seed % 4 * 5 + "us"};
    }

    /** Lanes that defer their doorbells on one shallow queue, which the plans above seldom are. */
    @Test
    void theProofCountsBatchesAndSlotsAsAnUnreducedSearchDoes() {
        SplittableRandom random = new SplittableRandom(FIRST);
        String deferred = "put: {to: 1, counter: c, aggregate: true};";
        List<String> ops = List.of(
                deferred, deferred, deferred.repeat(2), "put: {to: 1, counter: c};", "flush;", "wait: {counter: c};");
        Supplier<String> lane = () -> random.ints(random.nextInt(1, 4), 0, ops.size())
                .mapToObj(ops::get)
                .collect(Collectors.joining("", "0 |", ""));
        Set<Status> verdicts = EnumSet.noneOf(Status.class);
        for (int trial = 0; trial < SEEDS / 5; trial++) {
            String[] lanes = {lane.get(), lane.get() + "wait: {counter: c}"};
            String[] settings = {
                "cluster.nic.max_batch=" + random.nextInt(4),
                "cluster.nic.send_queue_depth=" + random.nextInt(2, 5),
                "policy.flush_rings=" + random.nextBoolean()
            };
            Plan plan = Programs.plan(Programs.study(Programs.RC, lanes).with(settings));
            Exhaustive truth = new Exhaustive(Programs.unrolled(plan));
            if (truth.isComplete()) {
                checkVerdict(plan, truth, () -> List.of(lanes) + " " + List.of(settings));
                verdicts.add(truth.status());
            }
        }
        assertThat(verdicts).containsExactly(Status.OK, Status.HANG);
    }

    private void checkVerdict(Plan plan, Exhaustive truth, Supplier<String> listing) {
        Outcome outcome = new Checker().evaluate(plan);
        assertThat(outcome.status()).as(listing).isEqualTo(truth.status());
        assertThat(outcome.findings().stream().map(Finding::status).reduce(Status.OK, Status::worse))
                .as(listing)
                .isEqualTo(truth.status());
        outcome.findings()
                .forEach(finding -> assertThat(finding.steps()).as(listing).anyMatch(Finding.Step::culprit));
        seen.merge(outcome.status() + " by " + outcome.rows().get(0).get(Checker.METHOD), 1, Integer::sum);
    }

    /** Races hide hangs, so the search for hangs is also run by itself. */
    private static void checkSearchAlone(UnrolledPlan code, Exhaustive truth, Supplier<String> listing) {
        StateSearch races = new StateSearch(code, new Hazards(code, null, plenty()), Long.MAX_VALUE, plenty());
        races.run();
        assertThat(races.race().isPresent()).as(listing).isEqualTo(truth.status() == Status.RACE);
        StateSearch hangs = new StateSearch(code, Hazards.NONE, Long.MAX_VALUE, plenty());
        hangs.run();
        assertThat(hangs.hang().isPresent()).as(listing).isEqualTo(truth.hangs);
    }

    /** One race hides the others, so every pair that can collide is held against the proof. */
    private static void checkOrder(UnrolledPlan code, Exhaustive truth, Supplier<String> listing) {
        Execution run = new Execution(code, plenty());
        boolean hangs = run.finish().isPresent();
        HappensBefore order = new HappensBefore(code, run.moves(), plenty());
        if (!order.doubts().isEmpty() || (hangs && code.hoistsReads)) {
            return;
        }
        for (List<MemoryAccess> pair : truth.collisions) {
            assertThat(pair).as(listing).allMatch(access -> order.schedule.reaches(access.step()));
            assertThat(order.orders(pair.get(0), pair.get(1)) || order.orders(pair.get(1), pair.get(0)))
                    .as(listing)
                    .isFalse();
        }
    }

    /** The simulator runs one of the orders, so it never finds what the checker rules out. */
    private static void checkSimulator(Plan noisy, Exhaustive truth, Supplier<String> listing) {
        for (Finding finding : new Simulator().evaluate(noisy).findings()) {
            assertThat(finding.status() == Status.HANG ? truth.hangs : truth.status() == Status.RACE)
                    .as(() -> finding.summary() + "\n" + listing.get())
                    .isTrue();
        }
    }
}
