package io.fabrictwin.sim.check.machine;

import io.fabrictwin.sim.check.machine.WqeStates.Phase;
import io.fabrictwin.sim.check.unroll.Agent;
import io.fabrictwin.sim.check.unroll.Arrival;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which {@link Arrival}s have landed, and which may land next. */
public final class ArrivalState {
    private final PlanState machine;
    private final StateVector cells;
    private final int landed;

    /** By lane, how many of its stores and of its held signals have landed with all before them. */
    private final int leading;

    ArrivalState(PlanState machine) {
        this.machine = machine;
        cells = machine.cells;
        landed = cells.reserve(machine.code.arrivals.size());
        leading = cells.reserve(machine.code.arrivals.isEmpty() ? 0 : 2 * machine.code.lanes.size());
    }

    public boolean hasLanded(Arrival arrival) {
        return cells.get(landed + arrival.number) != 0;
    }

    /** Whether the lane's buffered raises before the fence have landed. */
    boolean drained(LaneStep.Fence fence) {
        return fence.stores == 0 || cells.get(leading + 2 * fence.lane.id) >= fence.stores;
    }

    /** Those that the lane has issued and that have not landed. */
    public List<Arrival> inFlight(UnrolledLane lane) {
        if (lane.stores.isEmpty() && lane.heldSignals.isEmpty()) {
            return List.of();
        }
        List<Arrival> flying = new ArrayList<>();
        collect(lane.stores, leading + 2 * lane.id, flying);
        collect(lane.heldSignals, leading + 2 * lane.id + 1, flying);
        return flying;
    }

    private void collect(List<Arrival> arrivals, int cursor, List<Arrival> flying) {
        for (int i = cells.getInt(cursor); i < arrivals.size() && machine.isDone(arrivals.get(i).step); i++) {
            if (!hasLanded(arrivals.get(i))) {
                flying.add(arrivals.get(i));
            }
        }
    }

    boolean canLand(Arrival arrival) {
        return !hasLanded(arrival) && obstacle(arrival) == null;
    }

    /** Who must move before it can land; null if nobody. */
    @Nullable
    public Agent obstacle(Arrival arrival) {
        if (!machine.isDone(arrival.step)) {
            return arrival.step.lane;
        }
        if (!(arrival.step instanceof PostedWqe post)) {
            return arrival.previous == null || hasLanded(arrival.previous) ? null : arrival.previous;
        }
        WqeStates nics = machine.nics;
        for (int slot = nics.slot(post); slot >= 0; slot--) {
            PostedWqe earlier = nics.at(post.queue, slot);
            if (earlier.peer == post.peer && !earlier.get) {
                if (!nics.reached(earlier, Phase.LANDED)) {
                    return earlier;
                }
                if (earlier != post && earlier.heldSignal != null) {
                    return hasLanded(earlier.heldSignal) ? null : earlier.heldSignal;
                }
            }
        }
        return null;
    }

    void land(Arrival arrival) {
        cells.set(landed + arrival.number, 1);
        UnrolledLane lane = arrival.step.lane;
        boolean held = arrival.step instanceof PostedWqe;
        List<Arrival> own = held ? lane.heldSignals : lane.stores;
        int cursor = leading + 2 * lane.id + (held ? 1 : 0);
        int next = cells.getInt(cursor);
        while (next < own.size() && hasLanded(own.get(next))) {
            next++;
        }
        cells.set(cursor, next);
    }
}
