package io.fabrictwin.sim.check;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * One order of the lanes' steps in a simpler machine, where queues never fill and every wait is for a number of raises.
 * Those only grow, so every order reaches the same steps.
 */
final class Schedule {
    /** The steps that were reached, in an order that respects every wait. */
    final List<Step> order = new ArrayList<>();

    private final Unrolled code;
    private final FlagHistory history;
    private final BiConsumer<Step, Consumer<Post>> lands;
    private final int[] positions;
    private final int[] legs;
    private final int[] raises;
    private final Map<Flag, List<Track>> waiting = new HashMap<>();
    private final ArrayDeque<Track> ready;

    /** @param lands names the WQEs that land once a step is done */
    private Schedule(Unrolled code, FlagHistory history, BiConsumer<Step, Consumer<Post>> lands, Budget budget) {
        this.code = code;
        this.history = history;
        this.lands = lands;
        positions = new int[code.tracks.size()];
        legs = new int[code.tracks.size()];
        raises = new int[code.flags.size()];
        ready = new ArrayDeque<>(code.tracks);
        while (!ready.isEmpty()) {
            run(ready.remove(), budget);
        }
    }

    /** Every WQE lands as it is posted, so no real order gets further than this. */
    static Schedule hopeful(Unrolled code, FlagHistory history, Budget budget) {
        return new Schedule(
                code,
                history,
                (step, land) -> {
                    if (step instanceof Post post) {
                        land.accept(post);
                    }
                },
                budget);
    }

    /** A WQE lands only once it is sure to be rung, so every real order gets this far, unless a queue jams. */
    static Schedule wary(Unrolled code, FlagHistory history, Clocks clocks, Budget budget) {
        Doorbells doorbells = new Doorbells(clocks, budget);
        Set<Queue> filled = code.queues.stream()
                .filter(queue -> queue.fillsEveryBatch(budget))
                .collect(Collectors.toSet());
        return new Schedule(
                code,
                history,
                (step, land) -> {
                    if (step instanceof Post post && filled.contains(post.queue)) {
                        land.accept(post);
                    } else {
                        doorbells.ring(step, land);
                    }
                },
                budget);
    }

    boolean finishes() {
        return order.size() == code.steps.size();
    }

    boolean reaches(Step step) {
        return positions[step.track.id] > step.at;
    }

    private void run(Track track, Budget budget) {
        for (; positions[track.id] < track.steps.size(); positions[track.id]++) {
            Step step = track.steps.get(positions[track.id]);
            budget.spend(2);
            if (step instanceof Step.Wait wait && !passes(wait)) {
                return;
            }
            order.add(step);
            if (step instanceof Step.Notify notify) {
                Arrays.stream(notify.flags).forEach(flag -> raise(flag, budget));
            }
            lands.accept(step, post -> {
                raise(post.signal, budget);
                raise(post.counter, budget);
            });
        }
    }

    private boolean passes(Step.Wait wait) {
        int track = wait.track.id;
        for (; legs[track] < wait.flags.length; legs[track]++) {
            if (!isMet(wait)) {
                waiting.computeIfAbsent(wait.flags[legs[track]], flag -> new ArrayList<>())
                        .add(wait.track);
                return false;
            }
        }
        legs[track] = 0;
        return true;
    }

    private boolean isMet(Step.Wait wait) {
        int leg = legs[wait.track.id];
        return raises[wait.flags[leg].id] >= history.raises(wait, leg);
    }

    private void raise(@Nullable Flag flag, Budget budget) {
        if (flag == null) {
            return;
        }
        raises[flag.id]++;
        List<Track> waiters = waiting.get(flag);
        if (waiters != null) {
            budget.spend(waiters.size());
            waiters.removeIf(track -> isMet((Step.Wait) track.steps.get(positions[track.id])) && ready.add(track));
        }
    }
}
