package io.fabrictwin.sim.check;

import io.fabrictwin.model.hardware.Visibility;
import io.fabrictwin.model.plan.Plan;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A part of a plan with every op spelled out, which the machine, the proof and the search all read. */
final class Unrolled {
    /** One rank's buffer. */
    record Region(int rank, int buffer) {}

    final Plan plan;
    final List<Track> tracks = new ArrayList<>();
    final List<Step> steps = new ArrayList<>();
    final List<Post> posts = new ArrayList<>();
    final List<Arrival> arrivals = new ArrayList<>();
    final List<Flag> flags = new ArrayList<>();
    final List<Queue> queues = new ArrayList<>();

    /** Numbers the buffers that are allocated or freed. */
    final Map<Region, Integer> lifetimes = new LinkedHashMap<>();

    /** By rank, the fences that flush its NIC, where that matters. */
    final Map<Integer, List<Step.Fence>> nicFences = new HashMap<>();

    /** The most round marks of any lane. */
    int rounds;

    boolean relaxesRaises;
    boolean hoistsReads;
    boolean usesTags;

    Unrolled(Plan plan) {
        this.plan = plan;
    }

    /** Appends a step to its track. */
    <T extends Step> T add(T step) {
        assert step.id == steps.size() : "lanes are unrolled one after another";
        steps.add(step);
        step.track.steps.add(step);
        return step;
    }

    Arrival arrival(Step step, Flag flag, @Nullable Arrival previous) {
        Arrival arrival = new Arrival(arrivals.size(), step, flag, previous);
        arrivals.add(arrival);
        return arrival;
    }

    /** Whether a put's bytes can linger in the peer's NIC after the put has completed. */
    boolean lingers() {
        return plan.cluster().nic().visibility() == Visibility.AFTER_FLUSH;
    }

    /** Whether the order in which lanes reach a send queue can differ. */
    boolean sharesQueues() {
        return queues.stream().anyMatch(queue -> queue.users.size() > 1);
    }

    boolean isCut() {
        return tracks.stream().anyMatch(Track::isCut);
    }

    Stream<Step.Wait> waits() {
        return steps.stream().filter(Step.Wait.class::isInstance).map(Step.Wait.class::cast);
    }
}
