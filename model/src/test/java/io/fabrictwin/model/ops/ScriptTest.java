package io.fabrictwin.model.ops;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.IntStream;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.ShrinkingMode;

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
}
