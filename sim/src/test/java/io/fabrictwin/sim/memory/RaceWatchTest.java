package io.fabrictwin.sim.memory;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.ops.Range;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class RaceWatchTest {
    /** Strided ranges open and close at random, and a set of bytes for each says when the first two collide. */
    @Property(tries = 500, seed = "1", shrinking = ShrinkingMode.OFF)
    void itFindsTheFirstCollisionThatSetsOfBytesFind(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        RaceWatch watch = new RaceWatch(1, 1);
        List<Access> open = new ArrayList<>();
        Map<Access, BitSet> bytes = new HashMap<>();
        boolean collides = false;
        for (int lane = 0; lane < 200 && !collides; lane++) {
            if (!open.isEmpty() && random.nextInt(3) == 0) {
                open.remove(random.nextInt(open.size())).close();
            }
            Range range = new Range()
                    .set(0, 0, random.nextInt(3000), random.nextInt(1, 6))
                    .strided(random.nextInt(1, 6), 8L * random.nextInt(4));
            BitSet own = new BitSet();
            for (int row = 0; row < range.rows(); row++) {
                int start = (int) (range.offset() + row * range.stride());
                own.set(start, start + (int) range.rowBytes());
            }
            Access access = new Access().of(range, 0, 0, random.nextInt(4) == 0).by(lane, 0, false, lane);
            collides = open.stream()
                    .anyMatch(other ->
                            (other.writes || access.writes) && bytes.get(other).intersects(own));
            assertThat(collides && watch.isClear(range, 0, access.writes)).isFalse();
            watch.open(access);
            open.add(access);
            bytes.put(access, own);
            assertThat(watch.race().isPresent()).isEqualTo(collides);
        }
    }

    @Test
    void aWqeOfARepeatedRowTouchesOnlyThatRow() {
        RaceWatch watch = new RaceWatch(1, 1);
        watch.open(new Access()
                .of(new Range().set(0, 0, 0, 10).strided(100, 0), 0, 0, false)
                .piece(0, 1000)
                .by(0, 0, true, 0));
        watch.open(new Access().of(new Range().set(0, 0, 10, 10), 0, 0, true).by(1, 0, false, 1));
        assertThat(watch.race()).isEmpty();
    }
}
