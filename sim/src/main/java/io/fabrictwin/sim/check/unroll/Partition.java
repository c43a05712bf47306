package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.hardware.Visibility;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A plan's lanes, split into parts that share no flag, context or join, and no bytes that either writes. Nothing in one
 * part can delay, release or race with another, so each is checked alone, and only one is in memory at a time.
 */
public final class Partition {
    /** What reading an op counts as, in units of work. */
    private static final int OP_WORK = 10;

    /**
     * @param ops how many of its ops are checked
     * @param team how many lanes meet at its joins
     */
    public record Member(int rank, Lane lane, long ops, long team) {}

    private enum Shared {
        CONTEXT,
        JOIN,
        NIC_FLUSH
    }

    private record SharedResource(Shared kind, int rank, int index) {}

    public final Plan plan;

    private final List<Member> members = new ArrayList<>();
    /** By rank and index, each made when it is first named. */
    private final Map<Integer, @Nullable FlagUse[]> flags = new HashMap<>();

    private final Map<SharedResource, Integer> firstUsers = new HashMap<>();
    private final Footprints footprints = new Footprints();
    private final Op op = new Op();
    private final WorkBudget budget;

    /** A union-find forest of the members, with each root's ops. */
    private final int[] parents;

    private final long[] sizes;
    private Launchers launchers = Launchers.none();
    private long largest;

    private Partition(Plan plan, long opsPerLane, WorkBudget budget) {
        this.budget = budget;
        this.plan = plan;

        for (int rank = 0; rank < plan.ranks(); rank++) {
            List<Lane> lanes = plan.lanes(rank);
            Map<Integer, Long> teams = lanes.stream().collect(Collectors.groupingBy(Lane::job, Collectors.counting()));
            for (Lane lane : lanes) {
                long ops = Math.min(opsPerLane, lane.script().size());
                members.add(new Member(rank, lane, ops, teams.getOrDefault(lane.job(), 1L)));
                largest = Math.max(largest, ops);
            }
        }
        parents = IntStream.range(0, members.size()).toArray();
        sizes = members.stream().mapToLong(Member::ops).toArray();
    }

    /** The whole plan in parts; empty as soon as one turns out to have more than so many ops. */
    public static Optional<Partition> of(Plan plan, long mostOps, WorkBudget budget) {
        Partition partition = new Partition(plan, Long.MAX_VALUE, budget);
        partition.launchers = Launchers.among(partition.members);
        boolean fits = partition.split(mostOps);
        if (fits && !partition.launchers.hold()) {
            partition = new Partition(plan, Long.MAX_VALUE, budget);
            fits = partition.split(mostOps);
        }
        return fits ? Optional.of(partition) : Optional.empty();
    }

    private boolean split(long mostOps) {
        for (int lane = 0; lane < members.size() && largest <= mostOps; lane++) {
            if (!launchers.includes(lane)) {
                read(lane);
            }
        }
        if (largest <= mostOps) {
            footprints.conflicts(this::unite);
        }
        return largest <= mostOps;
    }

    /** The first ops of every lane. They are one part, since the rest may tie any two lanes together. */
    public static Partition opening(Plan plan, long opsPerLane, WorkBudget budget) {
        Partition partition = new Partition(plan, opsPerLane, budget);
        for (int lane = 0; lane < partition.members.size(); lane++) {
            partition.read(lane);
            partition.unite(0, lane);
        }
        return partition;
    }

    /** In the order of their first lanes. */
    public List<List<Member>> parts() {
        Map<Integer, List<Member>> parts = new LinkedHashMap<>();
        for (int lane = 0; lane < members.size(); lane++) {
            if (!launchers.includes(lane)) {
                parts.computeIfAbsent(root(lane), root -> new ArrayList<>()).add(members.get(lane));
            }
        }
        return List.copyOf(parts.values());
    }

    public List<Member> members() {
        return members;
    }

    /** Whether only a launcher raises the flag, so that every wait for it passes in any case. */
    boolean isStart(int rank, int flag) {
        return use(rank, flag).user == Op.NONE && launchers.isStart(rank, flag);
    }

    FlagUse use(int rank, int flag) {
        return Objects.requireNonNull(Objects.requireNonNull(flags.get(rank))[flag]);
    }

    /** One number for a rank's buffer or context, whose hash code tells them apart. */
    public static long key(int rank, int index) {
        return (long) index << Integer.SIZE | Integer.toUnsignedLong(Integer.reverse(rank));
    }

    private void read(int lane) {
        Member member = members.get(lane);
        int rank = member.rank();
        Script script = member.lane().script().cursor();
        boolean flushMatters = plan.cluster().nic().visibility() == Visibility.AFTER_FLUSH;
        for (long index = 0; index < member.ops(); index++) {
            script.op(index, op);
            budget.spend((long) OP_WORK * op.legs());
            switch (op.kind()) {
                case SKIP, COMPUTE, ROUND, MILESTONE -> {}
                case READ, WRITE, COPY, REDUCE -> touch();
                case ALLOC, FREE -> footprints.add(rank, op.target().buffer(), 0, Long.MAX_VALUE, true);
                case PUT, GET -> {
                    transfer(lane, rank);
                    if (flushMatters) {
                        share(lane, new SharedResource(Shared.NIC_FLUSH, op.peer(), 0));
                    }
                }
                case FLUSH -> share(lane, new SharedResource(Shared.CONTEXT, rank, op.context()));
                case FENCE -> {
                    if (flushMatters && op.isNicFence()) {
                        share(lane, new SharedResource(Shared.NIC_FLUSH, rank, 0));
                    }
                }
                case NOTIFY -> {
                    for (int leg = 0; leg < op.legs(); leg++) {
                        flag(lane, op.peer() + leg, op.signal()).raised(lane, op);
                    }
                }
                case WAIT -> {
                    for (int leg = 0; leg < op.legs(); leg++) {
                        flag(lane, rank, op.signal() + leg).awaited(op);
                    }
                }
                case JOIN ->
                    share(
                            lane,
                            new SharedResource(Shared.JOIN, rank, member.lane().job()));
            }
        }
        footprints.endLane(lane);
    }

    private void transfer(int lane, int rank) {
        share(lane, new SharedResource(Shared.CONTEXT, rank, op.context()));
        if (op.signal() != Op.NONE) {
            flag(lane, op.peer(), op.signal()).raised(lane, op);
        }
        if (op.counter() != Op.NONE) {
            flag(lane, rank, op.counter()).added();
        }
        touch();
    }

    private void touch() {

        touch(op.source(), op.legs(), false);
        touch(op.addend(), 1, false);
        touch(op.target(), op.kind() == OpKind.REDUCE ? 1 : op.legs(), true);
    }

    private void touch(Range range, int legs, boolean writes) {
        for (int leg = 0; leg < legs && !range.isEmpty(); leg++) {
            footprints.add(
                    range.rank(leg), range.buffer(), range.offset(leg), range.offset(leg) + range.extent(), writes);
        }
    }

    private FlagUse flag(int lane, int rank, int index) {
        @Nullable FlagUse[] own = flags.get(rank);
        if (own == null) {
            budget.spend(plan.flags().size());
            own = new FlagUse[plan.flags().size()];
            flags.put(rank, own);
        }
        FlagUse use = own[index];
        if (use == null) {
            use = new FlagUse(launchers.owns(rank, index) ? Op.NONE : lane);
            own[index] = use;
        }
        if (use.user == Op.NONE) {
            launchers.used(rank, index, op);
        } else {
            unite(use.user, lane);
        }
        return use;
    }

    private void share(int lane, SharedResource resource) {
        unite(firstUsers.computeIfAbsent(resource, key -> lane), lane);
    }

    private void unite(int one, int other) {
        int first = root(one);
        int second = root(other);
        if (first != second) {
            parents[second] = first;
            sizes[first] += sizes[second];
            largest = Math.max(largest, sizes[first]);
        }
    }

    private int root(int lane) {
        int at = lane;
        while (parents[at] != at) {
            parents[at] = parents[parents[at]];
            at = parents[at];
        }
        return at;
    }
}
