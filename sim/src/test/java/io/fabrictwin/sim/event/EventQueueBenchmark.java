package io.fabrictwin.sim.event;

import java.util.SplittableRandom;
import nl.tudelft.simulation.dsol.eventlists.RedBlackTree;
import nl.tudelft.simulation.dsol.formalisms.eventscheduling.LambdaSimEvent;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** The hold model: the first event is taken and a later one added. DSOL's default list is the yardstick. */
@State(Scope.Thread)
@Fork(1)
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 3, time = 1)
public class EventQueueBenchmark {
    @Param({"16", "1000", "100000"})
    public int pending;

    private final SplittableRandom random = new SplittableRandom(1);
    private final EventQueue queue = new EventQueue(this::execute);
    private long now;
    private final RedBlackTree<Long> stock = new RedBlackTree<>();

    @Setup
    public void fill() {
        for (int i = 0; i < pending; i++) {
            queue.schedule(
                    new Timer() {
                        @Override
                        protected void fire() {
                            queue.schedule(this, now + delay());
                        }
                    },
                    delay());
            stock.add(new LambdaSimEvent<>(delay(), () -> {}));
        }
    }

    private long delay() {
        return random.nextLong(1, 1L << 32);
    }

    private void execute(Instant instant) {
        now = instant.time;
        instant.fireTimers();
        queue.recycle(instant);
    }

    @Benchmark
    public void eventQueue() {
        queue.removeFirst().execute();
    }

    @Benchmark
    public void dsolDefault() {
        stock.add(new LambdaSimEvent<>(stock.removeFirst().getAbsoluteExecutionTime() + delay(), () -> {}));
    }
}
