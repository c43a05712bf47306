package io.fabrictwin.sim.lane;

import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.Route;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.sim.state.ClusterState;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Stream;

/**
 * The resources that one shape of direct access crosses. Bytes pass through the lane's own processor, so a load ends
 * there and a store starts there, and neither touches its memory on the way.
 */
final class DirectRoute {
    static final int SOURCE = 0;
    static final int TARGET = 1;
    static final int ADDEND = 2;
    static final int ROLES = 3;

    /** How often the op's source, target and addend cross each resource. */
    final SortedMap<Integer, int[]> crossings = new TreeMap<>();

    final List<Leg> legs = new ArrayList<>();
    long loadLatency;
    long storeLatency;

    private final ClusterState state;
    private final int rank;
    private final Memory home;

    /** Bytes of one role that go between two GPUs. */
    record Leg(int from, int to, int role) {}

    DirectRoute(ClusterState state, int rank, Op op) {
        this.state = state;
        this.rank = rank;
        boolean onGpu = Stream.of(op.source(), op.target(), op.addend())
                .anyMatch(range -> range.buffer() != Op.NONE && state.memory(range) == Memory.GPU);
        home = onGpu ? Memory.GPU : Memory.HOST;
        boolean reduces = op.kind() == OpKind.REDUCE;
        if (op.isInSwitch() && reduces) {
            throughSwitch(op.source(), op.legs(), SOURCE);
        } else {
            add(op.source(), op.isInSwitch() ? 1 : op.legs(), SOURCE);
        }
        if (op.isInSwitch() && !reduces) {
            throughSwitch(op.target(), op.legs(), TARGET);
        } else {
            add(op.target(), reduces ? 1 : op.legs(), TARGET);
        }
        add(op.addend(), 1, ADDEND);
        crossings.values().removeIf(counts -> Arrays.stream(counts).sum() == 0);
    }

    private void add(Range range, int count, int role) {
        for (int leg = 0; leg < count && range.buffer() != Op.NONE; leg++) {
            int peer = range.rank(leg);
            Memory memory = state.memory(range);
            crossToLane(
                    role == TARGET
                            ? state.fabric.direct(rank, home, peer, memory)
                            : state.fabric.direct(peer, memory, rank, home),
                    role);
            addLeg(peer, role);
        }
    }

    /** Every GPU's link carries its leg, and the lane's own link carries the sum, or the original, once. */
    private void throughSwitch(Range range, int count, int role) {
        for (int leg = 0; leg < count; leg++) {
            cross(state.fabric.toSwitch(range.rank(leg), role != TARGET), role);
            addLeg(range.rank(leg), role);
        }
        crossToLane(state.fabric.toSwitch(rank, role == TARGET), role);
    }

    private void addLeg(int peer, int role) {
        if (peer != rank) {
            legs.add(role == TARGET ? new Leg(rank, peer, role) : new Leg(peer, rank, role));
        }
    }

    private void crossToLane(Route route, int role) {
        cross(route, role);
        int[] own = crossings.get(state.fabric.memory(rank, home));
        if (own != null) {
            own[role]--;
        }
    }

    private void cross(Route route, int role) {
        for (int id : route.resources()) {
            crossings.computeIfAbsent(id, unused -> new int[ROLES])[role]++;
        }
        if (role == TARGET) {
            storeLatency = Math.max(storeLatency, route.latency());
        } else {
            loadLatency = Math.max(loadLatency, route.latency());
        }
    }
}
