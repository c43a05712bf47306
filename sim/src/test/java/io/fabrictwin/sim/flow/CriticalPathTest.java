package io.fabrictwin.sim.flow;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.SplittableRandom;
import java.util.stream.Stream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class CriticalPathTest {
    @Property(tries = 200, seed = "1", shrinking = ShrinkingMode.OFF)
    void aCopyHasEveryCausesTimeAndKeepsNoneOfItsOwn(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        CriticalPath[] paths = Stream.generate(CriticalPath::new).limit(4).toArray(CriticalPath[]::new);
        for (int i = 0; i < 30; i++) {
            CriticalPath from = paths[random.nextInt(paths.length)];
            CriticalPath to = paths[random.nextInt(paths.length)];
            from.reach(from.end() + random.nextInt(100), Cause.values()[random.nextInt(Cause.values().length)]);
            to.reach(to.end() + random.nextInt(100), Cause.values()[random.nextInt(Cause.values().length)]);
            to.copy(from);
            assertThat(to.shares(0).toList()).isEqualTo(from.shares(0).toList());
            assertThat(to.end()).isEqualTo(from.end());
        }
    }
}
