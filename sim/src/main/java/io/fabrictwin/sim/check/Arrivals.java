package io.fabrictwin.sim.check;

import io.fabrictwin.sim.check.Nics.Phase;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Which {@link Arrival}s have landed, and which may land next. */
final class Arrivals {
    private final Machine machine;
    private final Cells cells;
    private final int landed;

    /** By track, how many of its stores and of its held signals have landed with all before them. */
    private final int leading;

    Arrivals(Machine machine) {
        this.machine = machine;
        cells = machine.cells;
        landed = cells.reserve(machine.code.arrivals.size());
        leading = cells.reserve(machine.code.arrivals.isEmpty() ? 0 : 2 * machine.code.tracks.size());
    }

    boolean hasLanded(Arrival arrival) {
        return cells.get(landed + arrival.number) != 0;
    }

    /** Whether the lane's buffered raises before the fence have landed. */
    boolean drained(Step.Fence fence) {
        return fence.stores == 0 || cells.get(leading + 2 * fence.track.id) >= fence.stores;
    }

    /** Those that the lane has issued and that have not landed. */
    List<Arrival> inFlight(Track track) {
        if (track.stores.isEmpty() && track.heldSignals.isEmpty()) {
            return List.of();
        }
        List<Arrival> flying = new ArrayList<>();
        collect(track.stores, leading + 2 * track.id, flying);
        collect(track.heldSignals, leading + 2 * track.id + 1, flying);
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
    Agent obstacle(Arrival arrival) {
        if (!machine.isDone(arrival.step)) {
            return arrival.step.track;
        }
        if (!(arrival.step instanceof Post post)) {
            return arrival.previous == null || hasLanded(arrival.previous) ? null : arrival.previous;
        }
        Nics nics = machine.nics;
        for (int slot = nics.slot(post); slot >= 0; slot--) {
            Post earlier = nics.at(post.queue, slot);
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
        Track track = arrival.step.track;
        boolean held = arrival.step instanceof Post;
        List<Arrival> own = held ? track.heldSignals : track.stores;
        int cursor = leading + 2 * track.id + (held ? 1 : 0);
        int next = cells.getInt(cursor);
        while (next < own.size() && hasLanded(own.get(next))) {
            next++;
        }
        cells.set(cursor, next);
    }
}
