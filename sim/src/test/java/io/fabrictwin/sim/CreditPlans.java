package io.fabrictwin.sim;

import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Rings, chains and trees whose slices pass through eight slots under credits, as the libraries' do. */
final class CreditPlans {
    private static final int SLOTS = 8;
    private static final int MOST_SENDERS = 2;

    private final PlanBuilder plan;

    CreditPlans(String... settings) {
        plan = new PlanBuilder(
                Study.parse("cluster: {profile: mi355x-pollara}\nworkload: {kind: gin-put}", Path.of("s.yaml"))
                        .with(settings)
                        .points()
                        .get(0)
                        .settings());
    }

    CreditPlans ring(int channels, long turns, long bytes) {
        int ranks = plan.ranks();
        return add(channels, turns, bytes, rank -> (rank + 1) % ranks, true);
    }

    CreditPlans chain(int channels, long turns, long bytes) {
        return add(channels, turns, bytes, rank -> rank == 0 ? Op.NONE : rank - 1, false);
    }

    CreditPlans tree(int channels, long turns, long bytes) {
        return add(channels, turns, bytes, rank -> rank == 0 ? Op.NONE : (rank - 1) / 2, false);
    }

    Plan build() {
        return plan.build();
    }

    /** One channel's resources. Each sender to a rank has its own slots and tail there. */
    private record Channel(int job, int context, int slots, int tail, int head, int sent, long bytes) {}

    private CreditPlans add(int channels, long turns, long bytes, IntUnaryOperator next, boolean ring) {
        int job = plan.job(Job.of(plan.ranks(), bytes * turns * channels));
        List<Channel> all = IntStream.range(0, channels)
                .mapToObj(i -> new Channel(
                        job,
                        plan.ginContext(),
                        plan.buffer("slots", (MOST_SENDERS * SLOTS + 1) * bytes),
                        plan.flags(MOST_SENDERS, sender -> "tail " + sender),
                        plan.flag("head"),
                        plan.flag("sent"),
                        bytes))
                .toList();
        plan.lanes(rank -> all.stream()
                .map(channel -> lane(channel, rank, turns, next, ring))
                .toList());
        return this;
    }

    /** In a ring, a turn forwards what came in the turn before. */
    private Lane lane(Channel channel, int rank, long turns, IntUnaryOperator next, boolean ring) {
        List<Integer> senders = senders(rank, next);
        int peer = next.applyAsInt(rank);
        long bytes = channel.bytes();
        List<Script.Step> turn = new ArrayList<>();
        for (int i = 0; i < senders.size(); i++) {
            int tail = channel.tail() + i;
            turn.add((k, op) -> op.await(tail, ring ? k : k + 1));
        }
        turn.add((k, op) -> op.overhead(Time.US));
        if (peer != Op.NONE) {
            int inlet = senders(peer, next).indexOf(rank);
            turn.add((k, op) -> op.await(channel.head(), Math.max(0, k + 1 - SLOTS)));
            turn.add((k, op) -> (plan.cluster().canLoadStore(rank, peer)
                            ? op.copy()
                            : op.put(channel.context(), peer)
                                    .signal(channel.tail() + inlet)
                                    .counter(channel.sent()))
                    .from(rank, channel.slots(), MOST_SENDERS * SLOTS * bytes, bytes)
                    .into(peer, channel.slots(), (inlet * SLOTS + k % SLOTS) * bytes, bytes));
            if (plan.cluster().canLoadStore(rank, peer)) {
                turn.add((k, op) -> op.notify(peer, channel.tail() + inlet));
            }
        }
        for (int sender : senders) {
            turn.add((k, op) -> {
                if (plan.cluster().canLoadStore(rank, sender)) {
                    op.notify(sender, channel.head());
                } else {
                    op.put(channel.context(), sender).signal(channel.head());
                }
            });
        }
        return Lane.of("channel", channel.job(), Script.loop(turns, turn).steady(turn.size()))
                .limitedTo(20e9);
    }

    private List<Integer> senders(int rank, IntUnaryOperator next) {
        return IntStream.range(0, plan.ranks())
                .filter(other -> next.applyAsInt(other) == rank)
                .boxed()
                .toList();
    }
}
