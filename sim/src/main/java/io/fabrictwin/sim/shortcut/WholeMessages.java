package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.library.schedule.AllToAllSchedule;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The short cut {@value #NAME}: lowers a plan's large all-to-alls as {@link WholeAllToAll}s, and adds what those need. */
final class WholeMessages {
    static final String NAME = "whole-messages";

    /** With so many flows from each port, the loads of hashed uplinks differ by a few percent at most. */
    static final int MANY_PEERS = 900;

    private final Plan plan;
    private final IdentityHashMap<CallSchedule, WholeAllToAll> calls = new IdentityHashMap<>();
    private final List<String> flags;
    private final List<Context> contexts;
    private final Map<Integer, int[]> membersByContext = new HashMap<>();

    /** @param leastPeers the fewest messages that a rank must send through the network in one call */
    WholeMessages(Plan plan, List<CallSchedule> schedules, double leastPeers) {
        this.plan = plan;
        flags = new ArrayList<>(plan.flags());
        contexts = new ArrayList<>(plan.contexts());
        for (CallSchedule schedule : schedules) {
            if (schedule instanceof AllToAllSchedule exact && !calls.containsKey(exact)) {
                exact.networkRounds()
                        .filter(rounds -> rounds.end() - rounds.first() >= leastPeers && WholeAllToAll.suits(rounds))
                        .ifPresent(rounds -> calls.put(
                                exact, new WholeAllToAll(plan, exact, rounds, flags, contexts, membersByContext)));
            }
        }
    }

    boolean shortensAny() {
        return !calls.isEmpty();
    }

    /** How many whole messages a rank sends in a call; 0 if the call is not shortened. */
    int peers(CallSchedule schedule) {
        WholeAllToAll whole = calls.get(schedule);
        return whole == null ? 0 : whole.peers();
    }

    /** Chooses the schedules of one rank's calls, in their order. */
    UnaryOperator<CallSchedule> ofRank() {
        IdentityHashMap<CallSchedule, Long> issued = new IdentityHashMap<>();
        return exact -> {
            WholeAllToAll whole = calls.get(exact);
            return whole == null ? exact : whole.call(issued.merge(exact, 1L, Long::sum) - 1, this::scratchLike);
        };
    }

    private int scratchLike(int buffer) {
        return plan.buffers().size() + plan.buffers().get(buffer).memory().ordinal();
    }

    /** Null for a context that is not one of its bundles. */
    int @Nullable [] members(int context) {
        return membersByContext.get(context);
    }

    /** The plan with these lanes. The scratch buffers are never allocated, so they take no memory. */
    Plan with(IntFunction<List<Lane>> lanes) {
        Stream<Buffer> scratch = Arrays.stream(Memory.values())
                .filter(memory -> shortensAny())
                .map(memory -> new Buffer("whole messages", memory, rank -> Size.MAX, true));
        return new Plan(
                plan.cluster(),
                plan.jobs(),
                Stream.concat(plan.buffers().stream(), scratch).toList(),
                List.copyOf(flags),
                List.copyOf(contexts),
                plan.wiring(),
                lanes,
                List.of(),
                plan.repeats(),
                plan.noise(),
                plan.byExecutor(),
                plan.notes(),
                plan.attachments());
    }
}
