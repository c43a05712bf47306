package io.fabrictwin.sim.flow;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.sim.event.Clock;
import io.fabrictwin.sim.event.Timer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.function.ToDoubleFunction;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.assertj.core.data.Percentage;
import org.junit.jupiter.api.Test;

class FairShareTest {
    private static final class Probe extends Flow {
        final CriticalPath criticalPath = new CriticalPath();
        final int[] route;
        final double[] costs;
        final double most;
        long bytes;
        double moved;
        boolean running;

        Probe(FairShare network, Link[] all, int[] route, double most, SplittableRandom random) {
            super(network, Arrays.stream(route).mapToObj(id -> all[id]).toArray(Link[]::new), Cause.CHANNEL);
            limit(most);
            this.route = route;
            this.most = most;
            costs = random.ints(route.length, 4, 7)
                    .mapToDouble(quarters -> quarters / 4.0)
                    .toArray();
            IntStream.range(0, route.length).forEach(hop -> weigh(hop, costs[hop]));
        }

        @Override
        protected CriticalPath criticalPath() {
            return criticalPath;
        }

        @Override
        protected void ended() {
            running = false;
        }
    }

    @Test
    void aLinkWhoseRateChangesCountsEachByteOnce() {
        Clock clock = new Clock();
        FairShare network = new FairShare(clock, false);
        Link link = new Link(1e9, ResourceKind.PORT);
        Probe flow = new Probe(network, new Link[] {link}, new int[] {0}, Rate.UNLIMITED, new SplittableRandom(1));
        double[] busy = {0};
        flow.start(1e6);
        clock.at(100 * Time.US, Timer.of(() -> network.setRate(link, 5e8)));
        clock.at(300 * Time.US, Timer.of(() -> busy[0] = link.busyTime(clock.now())));
        clock.run(network::settle, () -> {});
        assertThat(busy[0]).isCloseTo(300.0 * Time.US, Percentage.withPercentage(1e-6));
    }

    /** Flows come and go at random. Between any two instants the rates are those that a solve from nothing gives. */
    @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF)
    void theIncrementalSolverEqualsAPlainOne(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Clock clock = new Clock();
        FairShare network = new FairShare(clock, false);
        double[] rates = random.ints(random.nextInt(1, 12), 1, 6)
                .mapToDouble(n -> n * 1e10)
                .toArray();
        Link[] links = Arrays.stream(rates)
                .mapToObj(rate -> new Link(rate, ResourceKind.PORT))
                .toArray(Link[]::new);
        List<Probe> flows = new ArrayList<>();
        int count = random.nextInt(50) == 0 ? 120 : random.nextInt(1, 40);
        for (int i = 0; i < count; i++) {
            double most = random.nextInt(3) == 0 ? random.nextInt(1, 30) * 1e9 : Rate.UNLIMITED;
            Probe flow = new Probe(
                    network,
                    links,
                    random.ints(random.nextInt(1, 4), 0, links.length).toArray(),
                    most,
                    random);
            flow.bytes = random.nextInt(1, 9) * 100_000L;
            flows.add(flow);
            clock.at(random.nextInt(8) * 10_000_000L + (count > 100 ? 1000 * i : 0), new Timer() {
                @Override
                protected void fire() {
                    flow.running = flow.start(flow.bytes);
                }
            });
        }
        Map<Probe, Double> speeds = new HashMap<>();
        long[] since = {0};
        Runnable settle = () -> {
            speeds.forEach((flow, rate) -> flow.moved += rate * (clock.now() - since[0]) / Time.SECOND);
            since[0] = clock.now();
            network.settle();
            speeds.clear();
            flows.stream()
                    .filter(flow -> flow.bytesPerSecond() > 0)
                    .forEach(flow -> speeds.put(flow, flow.bytesPerSecond()));
            plainSolve(speeds.keySet(), rates).forEach((flow, rate) -> assertThat(speeds.get(flow))
                    .isCloseTo(rate, Percentage.withPercentage(1e-6)));
            double[] used = use(speeds, rates.length);
            IntStream.range(0, rates.length)
                    .forEach(id -> assertThat(used[id]).isLessThanOrEqualTo(rates[id] * (1 + 1e-9)));
        };
        clock.run(settle, () -> {});
        for (Probe flow : flows) {
            assertThat(flow.running).isFalse();
            assertThat(flow.moved).isBetween(flow.bytes - 1.0, flow.bytes + 1.0);
        }
    }

    private static double[] use(Map<Probe, Double> speeds, int links) {
        double[] used = new double[links];
        speeds.forEach((flow, rate) ->
                IntStream.range(0, flow.route.length).forEach(hop -> used[flow.route[hop]] += rate * flow.costs[hop]));
        return used;
    }

    /** Progressive filling, as a textbook has it: fix the flow that can get least, and start again. */
    private static Map<Probe, Double> plainSolve(Set<Probe> flows, double[] rates) {
        Map<Probe, Double> fixed = new HashMap<>();
        Map<Probe, Double> open = new HashMap<>();
        flows.forEach(flow -> open.put(flow, 1.0));
        while (!open.isEmpty()) {
            double[] used = use(fixed, rates.length);
            double[] weight = use(open, rates.length);
            ToDoubleFunction<Probe> most = flow -> Arrays.stream(flow.route)
                    .mapToDouble(id -> (rates[id] - used[id]) / weight[id])
                    .reduce(flow.most, Math::min);
            Probe tightest = Collections.min(open.keySet(), Comparator.comparingDouble(most));
            fixed.put(tightest, most.applyAsDouble(tightest));
            open.remove(tightest);
        }
        return fixed;
    }
}
