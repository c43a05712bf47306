package io.fabrictwin.sim.event;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Arrays;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

class ReadySetTest {
    @Property(tries = 100, seed = "1", shrinking = ShrinkingMode.OFF)
    void eachWaveComesOutSorted(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        ReadySet ready = new ReadySet();
        for (int wave = 0; wave < 10; wave++) {
            int[] ids = random.ints(random.nextInt(200), 0, 1 << random.nextInt(22))
                    .distinct()
                    .toArray();
            Arrays.stream(ids).forEach(ready::add);
            int[] drained = new int[ready.size()];
            ready.drainTo(drained);
            Arrays.sort(ids);
            assertThat(drained).isEqualTo(ids);
        }
    }
}
