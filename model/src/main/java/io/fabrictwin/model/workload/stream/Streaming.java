package io.fabrictwin.model.workload.stream;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Delivery;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.stream.Stream;

/**
 * One thread keeps messages in flight to a peer, as bandwidth tests do. A round is one window of messages, and the time
 * is the interval between two messages in one direction.
 */
public final class Streaming implements Workload {
    public enum Direction {
        ONE_WAY,
        BOTH_WAYS
    }

    public enum Window {
        SLIDING,
        BATCH
    }

    public static final String KIND = "stream";
    private static final int MOST_IN_FLIGHT = 1 << 20;

    /** The first round fills a sliding window, so the median needs two more. */
    private static final int FEWEST_SLIDING_ROUNDS = 3;

    public static final Key<Integer> QUEUE_PAIRS =
            Key.of("workload.queue_pairs", Types.integer(1, 4096), "1", "Queue pairs that take messages in turn.");
    public static final Key<Integer> IN_FLIGHT = Key.of(
            "workload.in_flight",
            Types.integer(1, MOST_IN_FLIGHT),
            "64",
            "The most messages in flight on a queue pair: the benchmark's TX depth or window.");
    public static final Key<Direction> DIRECTION = Key.of(
            "workload.direction",
            Types.choice(Direction.class),
            "one-way",
            "Results are for one direction, even if both ranks stream.");
    public static final Key<Window> WINDOW = Key.of(
            "workload.window",
            Types.choice(Window.class),
            "sliding",
            "Whether each completion admits a message (perftest), or a whole batch completes first (fabtests, OSU).");

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public List<Key<?>> keys() {
        List<Key<?>> own = List.of(QUEUE_PAIRS, IN_FLIGHT, DIRECTION, WINDOW);
        return Stream.concat(own.stream(), Pair.KEYS.stream()).toList();
    }

    @Override
    public List<String> ignores() {
        return Pair.IGNORES;
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Pair pair = Pair.of(settings, plan.cluster());
        long bytes = settings.get(WorkloadKeys.BYTES);
        int queuePairs = settings.get(QUEUE_PAIRS);
        int inFlight = settings.get(IN_FLIGHT);
        if ((long) queuePairs * inFlight > MOST_IN_FLIGHT) {
            throw settings.error(
                    IN_FLIGHT,
                    "over all queue pairs this is past the limit of " + Numbers.grouped(MOST_IN_FLIGHT)
                            + " messages; lower it");
        }
        int window = queuePairs * inFlight;
        // Writes that land in order can share a place, and a count of them says which have completed.
        boolean ordered = !pair.reads() && pair.transport().rules().delivery() == Delivery.IN_ORDER;
        int places = ordered ? queuePairs : window;
        if (bytes > Size.MAX / window) {
            throw settings.error(
                    WorkloadKeys.BYTES,
                    "the window would hold more than the limit of " + Size.format(Size.MAX) + "; lower it");
        }
        boolean sliding = settings.get(WINDOW) == Window.SLIDING;
        boolean both = settings.get(DIRECTION) == Direction.BOTH_WAYS;
        int rounds = Math.max(settings.get(WorkloadKeys.ROUNDS), sliding ? FEWEST_SLIDING_ROUNDS : 1);
        int job = plan.job(pair.job(bytes).withOperations(window));
        Sender sender = new Sender(
                pair,
                bytes,
                queuePairs,
                window,
                places,
                pair.connect(plan, queuePairs),
                pair.buffer(settings, plan, "source", bytes),
                pair.buffer(settings, plan, "target", bytes * places),
                sliding ? plan.flags(places, place -> "counter " + place) : Op.NONE);
        // The executor has one thread for both jobs, and its own rounds to settle in.
        boolean watched = sliding && settings.get(Transports.POSTER) == Transports.Poster.LIBRARY;
        plan.lanes(rank -> {
            if (rank != 0 && !(both && rank == pair.peer())) {
                return List.of();
            }
            Lane thread = Lane.of(
                    "thread", job, sliding ? sender.sliding(rank, rounds, !watched) : sender.batches(rank, rounds));
            return watched ? List.of(thread, Lane.of("completions", job, sender.completions(rounds))) : List.of(thread);
        });
    }

    /** Message n goes over queue pair n mod queuePairs, into place n mod places. Each place has a counter. */
    private record Sender(
            Pair pair,
            long bytes,
            int queuePairs,
            int window,
            int places,
            int context,
            int source,
            int target,
            int counter) {
        /**
         * Ends a round when its messages have completed. Marks in the posting thread would, until a backlog has built up,
         * time the posts, which can outrun the port.
         */
        Script completions(int rounds) {
            return Script.loop(rounds, places + 1, (round, step, op) -> {
                if (step < places) {
                    op.await(counter + step, (round + 1) * (window / places));
                } else {
                    op.round();
                }
            });
        }

        Script sliding(int rank, int rounds, boolean marksRounds) {
            Script fill = Script.times(window, (message, op) -> postCounted(op, rank, message));
            Script slide = Script.loop(rounds, 2 * window + (marksRounds ? 1 : 0), (round, step, op) -> {
                long oldest = round * window + step / 2;
                if (step == 2 * window) {
                    op.round();
                } else if (step % 2 == 0) {
                    op.await(counter + (int) (oldest % places), oldest / places + 1);
                } else {
                    postCounted(op, rank, oldest + window);
                }
            });
            return Script.sequence(fill, slide, Script.times(queuePairs, (qp, op) -> op.flush(context + (int) qp)));
        }

        Script batches(int rank, int rounds) {
            return Script.loop(rounds, window + queuePairs + 1, (round, step, op) -> {
                if (step < window) {
                    post(op, rank, step);
                } else if (step < window + queuePairs) {
                    op.flush(context + step - window);
                } else {
                    op.round();
                }
            });
        }

        private void postCounted(Op op, int rank, long message) {
            post(op, rank, message).counter(counter + (int) (message % places));
        }

        private Op post(Op op, int rank, long message) {
            return pair.message(
                    op, rank, context + (int) (message % queuePairs), source, target, message % places * bytes, bytes);
        }
    }
}
