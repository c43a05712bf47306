package io.fabrictwin.sim.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class ClockTest {
    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void timersFireInOrderOfTimeUnlessCancelled(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Clock clock = new Clock();
        List<Long> fired = new ArrayList<>();
        Map<Timer, Long> due = new LinkedHashMap<>();
        int spread = 1 << random.nextInt(1, 14);
        for (int i = 0; i < 1000; i++) {
            Timer timer = new Timer() {
                @Override
                protected void fire() {
                    assertThat(clock.now()).isEqualTo(due.get(this));
                    fired.add(clock.now());
                }
            };
            due.put(timer, random.nextLong(spread));
            clock.at(due.get(timer), timer);
        }
        for (Timer timer : List.copyOf(due.keySet())) {
            if (random.nextInt(3) == 0) {
                clock.cancel(timer);
                due.remove(timer);
            }
        }
        clock.run(() -> {}, () -> {});
        assertThat(fired).isEqualTo(due.values().stream().sorted().toList());
    }

    @Test
    void actorsActInOrderOfCreationAndOneSolveFollows() {
        Clock clock = new Clock();
        List<String> log = new ArrayList<>();
        List<Actor> actors = Stream.of("first", "second", "third")
                .<Actor>map(name -> new Actor(clock) {
                    @Override
                    protected void act() {
                        log.add(name);
                    }
                })
                .toList();
        IntStream.of(2, 0, 1).forEach(i -> clock.after(5, actors.get(i)));
        clock.run(() -> log.add("solve at " + clock.now()), () -> {});
        assertThat(log).containsExactly("solve at 0", "first", "second", "third", "solve at 5");
    }
}
