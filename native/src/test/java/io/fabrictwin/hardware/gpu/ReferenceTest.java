package io.fabrictwin.hardware.gpu;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.hardware.numeric.Minifloat;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Range;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The GPU is compared with the reference, so the reference is compared with each collective's definition. */
class ReferenceTest {
    private Plan plan;
    private Program program;
    private Reference reference;

    private void run(String settings) {
        plan = Plans.collective(settings);
        program = Program.of(new Survey(plan, Duration.ofSeconds(1)), 3, false);
        reference = new Reference(program, (lane, copy, leg, memory) -> {});
        reference.run();
    }

    private int start(String buffer) {
        int index = plan.buffers().stream().map(Buffer::name).toList().indexOf(buffer);
        return program.layout().place(new Range().set(0, index, 0, 0)).offset();
    }

    private float element(int rank, String buffer, int index) {
        return Elements.load(Dtype.BF16, reference.memory(rank), start(buffer) + 2 * index);
    }

    /** Exact in double, and in fp32 too for the few bits that the patterns span. */
    private float sum(int index) {
        double sum = IntStream.range(0, plan.ranks())
                .mapToDouble(rank -> element(rank, "input", index))
                .sum();
        return Elements.decode(Dtype.BF16, Elements.encode(Dtype.BF16, (float) sum));
    }

    @Test
    void allGatherConcatenatesTheInputs() {
        run("workload.op=all-gather");

        for (int i = 0; i < 2048; i++) {
            assertThat(element(i % 4, "output", i)).isEqualTo(element(i / 512, "input", i % 512));
        }
    }

    @Test
    void reduceScatterGivesEachRankItsSliceOfTheSum() {
        run("workload.op=reduce-scatter");

        for (int i = 0; i < 2048; i++) {
            assertThat(element(i / 512, "output", i % 512)).isEqualTo(sum(i));
        }
    }

    @ParameterizedTest
    @CsvSource({"one-stage, 8, 4096", "two-stage, 8, 4096", "two-stage, 6, 4176", "two-stage, 8, 48"})
    void allReduceGivesEveryRankTheSum(String algorithm, int ranks, int bytes) {
        run("workload.inputs=staged workload.algorithm=" + algorithm + " cluster.gpus_per_node=" + ranks
                + " workload.bytes=" + bytes);

        for (int i = 0; i < ranks * bytes / 2; i++) {
            assertThat(element(i % ranks, "output", i / ranks)).isEqualTo(sum(i / ranks));
        }
    }

    @ParameterizedTest
    @CsvSource({"one-stage, ocp, E4M3", "two-stage, fnuz, E4M3_FNUZ"})
    void quantizedRowsDecodeToTheNormalisedSum(String algorithm, String name, Minifloat format) {
        int width = 256;
        run("workload.op=all-reduce-rmsnorm-fp8 workload.hidden_size=256 workload.algorithm=" + algorithm
                + " cluster.gpu.fp8_format=" + name);

        ByteBuffer memory = reference.memory(2);
        for (int token = 0; token < 8; token++) {
            int first = token * width;
            double[] z = IntStream.range(first, first + width)
                    .mapToDouble(i -> sum(i) + element(2, "residual and weights", i))
                    .toArray();
            double rms = Math.sqrt(
                    Arrays.stream(z).map(value -> value * value).average().orElseThrow() + 1e-6);
            int codes = start("output") + token * (3 * width + 16) + 2 * width;
            float scale = memory.getFloat(codes + width);
            double[] decoded = IntStream.range(0, width)
                    .mapToDouble(i -> format.decode(memory.get(codes + i)))
                    .toArray();
            for (int i = 0; i < width; i++) {
                double y = z[i] * element(2, "residual and weights", 2048 + i) / rms;
                assertThat(decoded[i] * scale).isCloseTo(y, within(Math.abs(y) / 16 + scale / 1000));
            }
            assertThat(Arrays.stream(decoded).map(Math::abs).max()).hasValue(format.largest());
        }
    }

    @Test
    void aFlippedSignIsNeverWithinTolerance() {
        assertThat(Tally.distance(Dtype.FP8, 0x00, 0x81)).isEqualTo(1);
        assertThat(Tally.distance(Dtype.FP8, 0x00, 0x80)).isGreaterThan(64);
        assertThat(Tally.distance(Dtype.FP32, 0xbf800000, 0xbf800002)).isEqualTo(2);
    }
}
