package io.fabrictwin.sim.flow;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.sim.event.Clock;
import java.util.SplittableRandom;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Transfers of random sizes between random ports, each followed by another, so that no two end together. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class FairShareBenchmark {
    private static final int TRANSFERS = 20_000;

    @Param({"64", "256"})
    public int ports;

    @Param({"1", "4", "64"})
    public int flowsPerPort;

    @Benchmark
    @OperationsPerInvocation(TRANSFERS)
    public long transfers() {
        SplittableRandom random = new SplittableRandom(1);
        Clock clock = new Clock();
        FairShare network = new FairShare(clock, true);
        Link[] links = Stream.generate(() -> new Link(50e9, ResourceKind.PORT))
                .limit(2L * ports)
                .toArray(Link[]::new);
        CriticalPath criticalPath = new CriticalPath();
        int[] left = {TRANSFERS - ports * flowsPerPort};
        for (int i = 0; i < ports * flowsPerPort; i++) {
            Link[] way = {links[i % ports], links[ports + random.nextInt(ports)]};
            new Flow(network, way, Cause.CHANNEL) {
                @Override
                protected CriticalPath criticalPath() {
                    return criticalPath;
                }

                @Override
                protected void ended() {
                    if (left[0]-- > 0) {
                        start(random.nextLong(1 << 19, 1 << 20));
                    }
                }
            }.start(random.nextLong(1 << 19, 1 << 20));
        }
        clock.run(network::settle, () -> {});
        return clock.now();
    }
}
