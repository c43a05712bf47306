package io.fabrictwin.model.workload.putstream;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Each round a rank posts aggregated, signalled puts to its rail peer, ends the stream, and waits for the peer's signals.
 *
 * <p>Odd and even rounds have their own slots and signal. A rank starts round k + 2 only after signals that its peer sent
 * once round k had landed, so no slot is written twice at once, however puts overtake each other.
 */
public final class PutStream implements Workload {
    /** What follows a lane's last put. */
    public enum Ending {
        EMPTY_PUT(1),
        TWO_EMPTY_PUTS(2),
        FLUSH(1),
        /** Nothing, but the last put is not aggregated. */
        LAST_PUT_RINGS(0);

        private final int ops;

        Ending(int ops) {
            this.ops = ops;
        }
    }

    public static final Key<Integer> PUTS =
            Key.of("workload.puts", Types.integer(1, 1_000_000), "8", "A rank's puts in a round, each of `bytes`.");
    public static final Key<Ending> ENDING = Key.of(
            "workload.ending", Types.choice(Ending.class), "empty-put", "How each lane ends its aggregated puts.");
    public static final Key<Integer> POSTING_LANES = Key.of(
            "workload.posting_lanes",
            Types.integer(1, 1024),
            "1",
            "Lanes that share a rank's puts and its one context.");

    private static final int PHASES = 2;

    @Override
    public String kind() {
        return "put-stream";
    }

    @Override
    public List<Key<?>> keys() {
        return List.of(PUTS, ENDING, POSTING_LANES);
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Cluster cluster = plan.cluster();
        int puts = settings.get(PUTS);
        int lanes = settings.get(POSTING_LANES);
        long bytes = settings.get(WorkloadKeys.BYTES);
        if (cluster.nodes() < 2) {
            throw settings.error(Cluster.NODES, "put-stream pairs ranks of different nodes; use at least 2");
        }
        if (lanes > puts) {
            throw settings.error(
                    POSTING_LANES, lanes + " lanes cannot share " + puts + " puts; lower it, or raise " + PUTS.name());
        }
        if (bytes > Size.MAX / PHASES / puts) {
            throw settings.error(
                    WorkloadKeys.BYTES,
                    "two rounds of " + puts + " such puts are past the limit of " + Size.format(Size.MAX)
                            + "; lower it");
        }
        int half = cluster.nodes() / 2 * cluster.gpusPerNode();
        boolean paired = cluster.nodes() % 2 == 0;
        if (!paired) {
            plan.note("Nodes exchange puts in pairs, so the last node is idle.");
        }
        Transport transport = plan.ginTransport();
        int job = plan.job(Job.of(2 * half, bytes)
                .with(Columns.BACKEND, transport.backend().toString())
                .withSymmetry(paired ? Symmetry.NODES : Symmetry.NONE));
        Layout layout = new Layout(
                puts,
                lanes,
                bytes,
                settings.get(WorkloadKeys.ROUNDS),
                settings.get(ENDING),
                plan.ginContexts(1, transport),
                plan.buffer("source", puts * bytes),
                plan.buffer("inbox", PHASES * bytes * puts),
                plan.flags(lanes * PHASES, index -> signalName(index, lanes)));
        plan.lanes(rank -> IntStream.range(0, rank < 2 * half ? lanes : 0)
                .mapToObj(lane -> Lane.of("lane " + lane, job, layout.script(rank, (rank + half) % (2 * half), lane)))
                .toList());
    }

    private static String signalName(int index, int lanes) {
        return "signal arrived[" + (lanes > 1 ? index / PHASES + "][" : "") + index % PHASES + "]";
    }

    private record Layout(
            int puts,
            int lanes,
            long bytes,
            int rounds,
            Ending ending,
            int context,
            int source,
            int inbox,
            int signals) {
        Script script(int rank, int peer, int lane) {
            int first = (int) ((long) puts * lane / lanes);
            int own = (int) (puts * (lane + 1L) / lanes) - first;
            int waitAt = own + ending.ops;
            return Script.loop(rounds, waitAt + 2, (round, index, op) -> {
                long phase = round % PHASES;
                int signal = signals + lane * PHASES + (int) phase;
                if (index < own) {
                    op.put(context, peer)
                            .from(rank, source, (first + index) * bytes, bytes)
                            .into(peer, inbox, (phase * puts + first + index) * bytes, bytes)
                            .signal(signal)
                            .aggregate(ending != Ending.LAST_PUT_RINGS || index < own - 1);
                } else if (index < waitAt && ending == Ending.FLUSH) {
                    op.flush(context);
                } else if (index < waitAt) {
                    op.put(context, peer);
                } else if (index == waitAt) {
                    op.await(signal, (round / PHASES + 1) * own);
                } else {
                    op.round();
                }
            });
        }
    }
}
