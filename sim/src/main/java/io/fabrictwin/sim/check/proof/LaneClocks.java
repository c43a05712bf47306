package io.fabrictwin.sim.check.proof;

import io.fabrictwin.sim.check.unroll.Bisection;
import io.fabrictwin.sim.check.unroll.Flag;
import io.fabrictwin.sim.check.unroll.LaneStep;
import io.fabrictwin.sim.check.unroll.PostedWqe;
import io.fabrictwin.sim.check.unroll.UnrolledLane;
import io.fabrictwin.sim.check.unroll.UnrolledPlan;
import io.fabrictwin.sim.check.unroll.WorkBudget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * What has surely been done before each step, in every order.
 *
 * <p>A wait for k raises of a flag can count only on what precedes any k of them. So for each lane, its clock takes the
 * k-th smallest entry among the raises' clocks. If one lane makes all the raises, that is the k-th raise's clock. If several
 * do, the first k of one order are tried: they are the only choice if every other raise follows the wait. Otherwise the
 * wait's clock is lowered to those k-th smallest entries, pass after pass, until none changes. By induction over any real
 * order, clocks that survive a pass claim nothing false.
 */
public final class LaneClocks {
    /** The moment at which a flag that several lanes raise has been raised so often. */
    private record Moment(Flag flag, int raises) {}

    private static final class Gate {
        final Moment moment;
        final List<LaneStep.Wait> waits = new ArrayList<>();

        /** How many raises of each source came first in the schedule. */
        int[] taken = {};

        VectorClock clock = VectorClock.ZERO;
        boolean fixed = true;
        int pass;

        Gate(Moment moment) {
            this.moment = moment;
        }
    }

    private final UnrolledPlan code;
    private final LaneSchedule schedule;
    private final FlagHistory history;
    private final WorkBudget budget;
    private final VectorClock[] clocks;
    private final VectorClock.Merger merger;
    private final Map<Moment, Gate> gates = new LinkedHashMap<>();
    private int passes;

    LaneClocks(UnrolledPlan code, LaneSchedule schedule, FlagHistory history, WorkBudget budget) {
        this.history = history;
        this.code = code;
        this.schedule = schedule;
        this.budget = budget;
        clocks = new VectorClock[code.steps.size()];
        merger = new VectorClock.Merger(code.lanes.size(), budget);
        findGates();
        boolean changed = true;
        while (changed) {
            boolean lowered = pass();
            changed = loosenGates() || lowered;
        }
    }

    /** How many of the lane's steps are surely done when a step that the schedule reaches is. */
    int done(LaneStep by, UnrolledLane lane) {
        return by.lane == lane ? by.at : clocks[by.id].get(lane.id);
    }

    boolean precedes(LaneStep first, LaneStep second) {
        return done(second, first.lane) > first.at;
    }

    /** Whether the first is done before the second begins: a wait has learned nothing yet at that point. */
    boolean precedesStart(LaneStep first, LaneStep second) {
        if (first.lane == second.lane) {
            return first.at < second.at;
        }
        return second.at > 0
                && schedule.reaches(code.steps.get(second.id - 1))
                && clocks[second.id - 1].get(first.lane.id) > first.at;
    }

    /** Whether the step is done before the wait could pass, wherever the wait's own lane is. */
    boolean precedesRelease(LaneStep step, LaneStep.Wait wait) {
        for (int leg = 0; leg < wait.flags.length; leg++) {
            Flag flag = wait.flags[leg];
            int raises = history.raises(wait, leg);
            Gate gate = gate(wait, leg);
            int done = gate != null
                    ? gate.clock.get(step.lane.id)
                    : raises == 0
                            ? 0
                            : doneOnArrival(flag.sources.get(0).raises().get(raises - 1), step.lane);
            if (done > step.at) {
                return true;
            }
        }
        return false;
    }

    private @Nullable Gate gate(LaneStep.Wait wait, int leg) {
        Flag flag = wait.flags[leg];
        return flag.sources.size() > 1 ? gates.get(new Moment(flag, history.raises(wait, leg))) : null;
    }

    /** Whether a lane may have learned anything of the others between two of its steps. */
    boolean learns(LaneStep from, LaneStep to) {
        return clocks[from.id] != clocks[to.id];
    }

    /** For each source of the flag, how many of its raises can come before the wait has passed. */
    int[] possible(LaneStep.Wait wait, Flag flag) {
        budget.spend(flag.sources.size());
        return flag.sources.stream()
                .mapToInt(source -> before(source, raise -> precedes(wait, raise)))
                .toArray();
    }

    /** How many of the source's raises come before the first that is out of reach or passes the test. */
    private int before(Flag.Source source, Predicate<LaneStep> test) {
        List<LaneStep> raises = source.raises();
        return Bisection.first(raises.size(), i -> !schedule.reaches(raises.get(i)) || test.test(raises.get(i)));
    }

    private void findGates() {
        for (LaneStep step : schedule.order) {
            if (step instanceof LaneStep.Wait wait) {
                for (int leg = 0; leg < wait.flags.length; leg++) {
                    if (wait.flags[leg].sources.size() > 1 && history.raises(wait, leg) > 0) {
                        gates.computeIfAbsent(new Moment(wait.flags[leg], history.raises(wait, leg)), Gate::new)
                                .waits
                                .add(wait);
                    }
                }
            }
        }
        int[] place = new int[code.steps.size()];
        for (int i = 0; i < schedule.order.size(); i++) {
            place[schedule.order.get(i).id] = i;
        }
        gates.keySet().stream().map(Moment::flag).distinct().forEach(flag -> takeFirstRaises(flag, place));
    }

    private void takeFirstRaises(Flag flag, int[] place) {
        int width = flag.sources.size();
        long[] raises = IntStream.range(0, width)
                .boxed()
                .flatMapToLong(source -> flag.sources.get(source).raises().stream()
                        .filter(schedule::reaches)
                        .mapToLong(raise -> (long) place[raise.id] * width + source))
                .sorted()
                .toArray();
        int[] taken = new int[width];
        for (int i = 0; i < raises.length; i++) {
            taken[(int) (raises[i] % width)]++;
            Gate gate = gates.get(new Moment(flag, i + 1));
            if (gate != null) {
                budget.spend(4L * width);
                gate.taken = taken.clone();
            }
        }
    }

    /** Returns whether a gate was lowered. */
    private boolean pass() {
        passes++;
        boolean lowered = false;
        List<VectorClock> opened = new ArrayList<>();
        for (LaneStep step : schedule.order) {
            budget.spend(1);
            VectorClock before = step.at == 0 ? VectorClock.ZERO : clocks[step.id - 1];
            if (!(step instanceof LaneStep.Wait wait)) {
                clocks[step.id] = before;
                continue;
            }
            opened.clear();
            for (int leg = 0; leg < wait.flags.length; leg++) {
                Gate gate = gate(wait, leg);
                if (gate != null) {
                    lowered |= update(gate);
                    opened.add(gate.clock);
                }
            }
            opened.forEach(merger::add);
            for (int leg = 0; leg < wait.flags.length; leg++) {
                if (wait.flags[leg].sources.size() == 1) {
                    follow(wait.flags[leg].sources.get(0), history.raises(wait, leg));
                }
            }
            merger.add(before);
            clocks[step.id] = merger.take();
        }
        return lowered;
    }

    private void follow(Flag.Source source, int raises) {
        if (raises > 0) {
            LaneStep raise = source.raises().get(raises - 1);
            merger.add(clocks[raise.id]);
            merger.add(raise.lane.id, doneOnArrival(raise, raise.lane));
        }
    }

    /** A WQE raises nothing before its post is done, while a notify may have legs to go. */
    private int doneOnArrival(LaneStep raise, UnrolledLane lane) {
        return done(raise, lane) + (raise instanceof PostedWqe && raise.lane == lane ? 1 : 0);
    }

    private boolean update(Gate gate) {
        if (gate.pass == passes) {
            return false;
        }
        gate.pass = passes;
        if (!gate.fixed) {
            return lower(gate);
        }
        for (int source = 0; source < gate.taken.length; source++) {
            follow(gate.moment.flag().sources.get(source), gate.taken[source]);
        }
        gate.clock = merger.take();
        return false;
    }

    private boolean lower(Gate gate) {
        boolean lowered = false;
        for (UnrolledLane lane : code.lanes) {
            budget.spend(1);
            int count = gate.clock.get(lane.id);
            if (count > 0 && opensWithin(gate, lane, count - 1)) {
                count = Bisection.first(count - 1, fewer -> opensWithin(gate, lane, fewer));
                lowered = true;
            }
            merger.add(lane.id, count);
        }
        gate.clock = merger.take();
        return lowered;
    }

    /** Whether enough raises need no more than so many of the lane's steps. */
    private boolean opensWithin(Gate gate, UnrolledLane lane, int steps) {
        List<Flag.Source> sources = gate.moment.flag().sources;
        budget.spend(sources.size());
        int raises = 0;
        for (Flag.Source source : sources) {
            raises += before(source, raise -> doneOnArrival(raise, lane) > steps);
        }
        return raises >= gate.moment.raises();
    }

    /** Returns whether any gate turned out not to have fixed releasers. */
    private boolean loosenGates() {
        List<Gate> loose = gates.values().stream()
                .filter(gate -> gate.fixed && hasOtherReleaser(gate))
                .toList();
        loose.forEach(gate -> gate.fixed = false);
        return !loose.isEmpty();
    }

    private boolean hasOtherReleaser(Gate gate) {
        budget.spend((long) gate.taken.length * gate.waits.size());
        for (int source = 0; source < gate.taken.length; source++) {
            List<LaneStep> raises = gate.moment.flag().sources.get(source).raises();
            if (gate.taken[source] < raises.size()) {
                LaneStep next = raises.get(gate.taken[source]);
                if (schedule.reaches(next) && gate.waits.stream().noneMatch(wait -> precedes(wait, next))) {
                    return true;
                }
            }
        }
        return false;
    }
}
