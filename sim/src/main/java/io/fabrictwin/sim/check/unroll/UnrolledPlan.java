package io.fabrictwin.sim.check.unroll;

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
public final class UnrolledPlan {
    /** One rank's buffer. */
    public record Region(int rank, int buffer) {}

    public final Plan plan;
    public final List<UnrolledLane> lanes = new ArrayList<>();
    public final List<LaneStep> steps = new ArrayList<>();
    public final List<PostedWqe> posts = new ArrayList<>();
    public final List<Arrival> arrivals = new ArrayList<>();
    public final List<Flag> flags = new ArrayList<>();
    public final List<UnrolledQueue> queues = new ArrayList<>();

    /** Numbers the buffers that are allocated or freed. */
    public final Map<Region, Integer> lifetimes = new LinkedHashMap<>();

    /** By rank, the fences that flush its NIC, where that matters. */
    public final Map<Integer, List<LaneStep.Fence>> nicFences = new HashMap<>();

    /** The most round marks of any lane. */
    public int rounds;

    public boolean relaxesRaises;
    public boolean hoistsReads;
    public boolean usesTags;

    UnrolledPlan(Plan plan) {
        this.plan = plan;
    }

    /** Appends a step to its lane. */
    public <T extends LaneStep> T add(T step) {
        assert step.id == steps.size() : "lanes are unrolled one after another";
        steps.add(step);
        step.lane.steps.add(step);
        return step;
    }

    public Arrival arrival(LaneStep step, Flag flag, @Nullable Arrival previous) {
        Arrival arrival = new Arrival(arrivals.size(), step, flag, previous);
        arrivals.add(arrival);
        return arrival;
    }

    /** Whether a put's bytes can linger in the peer's NIC after the put has completed. */
    public boolean lingers() {
        return plan.cluster().nic().visibility() == Visibility.AFTER_FLUSH;
    }

    /** Whether the order in which lanes reach a send queue can differ. */
    public boolean sharesQueues() {
        return queues.stream().anyMatch(queue -> queue.users.size() > 1);
    }

    public boolean isCut() {
        return lanes.stream().anyMatch(UnrolledLane::isCut);
    }

    public Stream<LaneStep.Wait> waits() {
        return steps.stream().filter(LaneStep.Wait.class::isInstance).map(LaneStep.Wait.class::cast);
    }
}
