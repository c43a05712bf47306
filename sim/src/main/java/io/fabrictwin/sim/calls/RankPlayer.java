package io.fabrictwin.sim.calls;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.plan.StreamOp;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** One representative rank in a {@link StreamReplay}. */
final class RankPlayer {
    final RankAccount account;
    final List<StreamPlayer> streams = new ArrayList<>();
    final Map<String, List<Integer>> groupMembers = new HashMap<>();

    /** Each communicator's launches that have not ended, in the order of issue. */
    final Map<String, Deque<StreamOp.Launch>> queued = new HashMap<>();

    /** The rank's ends of the calls that are moving bytes. */
    final IdentityHashMap<RunningCall.CallParty, RunningCall> active = new IdentityHashMap<>();

    double computeRate = 1;

    RankPlayer(int rank) {
        account = new RankAccount(rank);
    }

    /** The lightest loads keep what they need, and the others share the rest evenly. */
    void share(ResourceKind kind, int direction) {
        ToDoubleFunction<RunningCall> load = call -> call.cost.loads().getOrDefault(kind, 0.0);
        List<RunningCall> users = new ArrayList<>();
        active.forEach((party, call) -> {
            if ((party.directions() & direction) != 0 && load.applyAsDouble(call) > 0) {
                users.add(call);
            }
        });
        users.sort(Comparator.comparingDouble(load));
        double left = 1;
        for (int i = 0; i < users.size(); i++) {
            RunningCall call = users.get(i);
            double given = Math.min(load.applyAsDouble(call), left / (users.size() - i));
            call.rate = Math.min(call.rate, given / load.applyAsDouble(call));
            left -= given;
        }
    }

    /** A rank that does not compute waits for whatever its first stream waits for, through any events. */
    void account(double lapse) {
        StreamPlayer blocking = streams.get(0);
        for (StreamPlayer stream : streams) {
            if (stream.isComputing()) {
                account.compute += lapse;
                return;
            }
        }
        for (int hops = 0; hops < streams.size() && blocking.ops.peek() instanceof StreamOp.Await await; hops++) {
            blocking = streams.get(await.other());
        }
        // With no launch of its own under way, it is queued behind another stream's call, or has nothing left to do.
        List<RunningCall> waitedFor = blocking.begun
                ? blocking.moving
                : streams.stream().flatMap(stream -> stream.moving.stream()).toList();
        account.bubble += waitedFor.isEmpty() ? lapse : 0;
        waitedFor.forEach(call -> account.totals(call.issued.call(), call.cost).exposed += lapse / waitedFor.size());
    }
}
