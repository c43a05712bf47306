package io.fabrictwin.model.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;
import org.junit.jupiter.api.Test;

class ScriptTest {
    /** A script whose ops each hold their own index, counted from {@code first}. */
    private static Script counting(SplittableRandom random, long first, int depth) {
        int turns = random.nextInt(5);
        int width = random.nextInt(1, 5);
        switch (random.nextInt(depth == 0 ? 3 : 5)) {
            case 0:
                return Script.times(turns, (index, op) -> op.compute(first + index));
            case 1:
                return Script.loop(turns, width, (turn, place, op) -> op.compute(first + turn * width + place));
            case 2:
                return Script.loop(
                        turns,
                        IntStream.range(0, width)
                                .<Script.Step>mapToObj(place -> (turn, op) -> op.compute(first + turn * width + place))
                                .toList());
            default:
                List<Script> parts = new ArrayList<>();
                for (long next = first; parts.size() < width; ) {
                    Script part = counting(random, next, depth - 1);
                    parts.add(part);
                    next += part.size();
                }
                return Script.sequence(parts);
        }
    }

    @Property(tries = 300, seed = "1", shrinking = ShrinkingMode.OFF)
    void aCursorReadsTheScriptsOpsInOrderAndAfterAnyJump(@ForAll long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        Script script = counting(random, 0, 3);
        Script cursor = script.cursor();
        Op op = new Op();
        long index = -1;
        for (int read = 0; read < 4 * script.size(); read++) {
            index = random.nextInt(5) == 0 ? random.nextLong(script.size()) : (index + 1) % script.size();
            for (Script reader : List.of(script, cursor)) {
                reader.op(index, op.skip());
                assertThat(op.value()).isEqualTo(index);
            }
        }
    }

    @Test
    void nestedTurnsReadAlikeByCursorAndNameTheirSteadyStretches() {
        Script script = Script.sequence(
                Script.of(op -> op.compute(7)),
                Script.nest(
                                3,
                                outer -> Script.sequence(
                                        Script.of(op -> op.compute(outer)),
                                        Script.times(10, (i, op) -> op.compute(100 * outer + i))
                                                .steady(2)))
                        .steady(11));
        Script cursor = script.cursor();
        Op direct = new Op();
        Op walked = new Op();
        for (long i = 0; i < script.size(); i++) {
            script.op(i, direct);
            cursor.op(i, walked);
            assertThat(walked.value()).isEqualTo(direct.value());
        }
        assertThat(direct.value()).isEqualTo(209);
        assertThat(cursor.nextSteady(0, 3)).isEqualTo(new SteadyStretch(1, 34, 11, false));
        assertThat(cursor.nextSteady(0, 4)).isEqualTo(new SteadyStretch(2, 12, 2, false));
        assertThat(cursor.nextSteady(6, 4)).isEqualTo(new SteadyStretch(13, 23, 2, false));
        assertThat(cursor.nextSteady(0, 6)).isNull();
        assertThat(cursor.nextSteady(34, 1)).isNull();
    }
}
