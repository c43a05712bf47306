package io.fabrictwin.hardware.program;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;

import io.fabrictwin.hardware.SmallPlans;
import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.hardware.numeric.Minifloat;
import io.fabrictwin.model.interpret.Interpreter;
import io.fabrictwin.model.interpret.Values;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Plan;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** The GPU is compared with the reference, so the reference is compared with each collective's definition. */
class ReferenceTest {
    private Plan plan;
    private Survey survey;
    private Contents contents;

    private void run(String settings) {
        plan = SmallPlans.collective(settings);
        survey = new Survey(plan, RunTarget.node(RunTarget.Kernel.INTERPRETER), LeadingRounds.WHOLE);
        contents = PlanLowering.finalContents(survey);
    }

    private Patterns.Phased content(int rank, String buffer, int offset) {
        int index = plan.buffers().stream().map(Buffer::name).toList().indexOf(buffer);
        return contents.from(survey.part(rank).layout().buffers().get(index).first() + offset)
                .content();
    }

    private byte byteAt(int rank, String buffer, int offset) {
        Patterns.Phased content = content(rank, buffer, offset);
        return contents.patterns().period(content.pattern())[content.phase()];
    }

    private float at(int rank, String buffer, int offset, Dtype dtype) {
        return contents.patterns().element(content(rank, buffer, offset), dtype, 0);
    }

    private float element(int rank, String buffer, int index) {
        return at(rank, buffer, 2 * index, Dtype.BF16);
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

        for (int token = 0; token < 8; token++) {
            int first = token * width;
            double[] z = IntStream.range(first, first + width)
                    .mapToDouble(i -> sum(i) + element(2, "residual and weights", i))
                    .toArray();
            double rms = Math.sqrt(
                    Arrays.stream(z).map(value -> value * value).average().orElseThrow() + 1e-6);
            int codes = token * (3 * width + 16) + 2 * width;
            float scale = at(2, "output", codes + width, Dtype.FP32);
            double[] decoded = IntStream.range(0, width)
                    .mapToDouble(i -> format.decode(byteAt(2, "output", codes + i)))
                    .toArray();
            for (int i = 0; i < width; i++) {
                double y = z[i] * element(2, "residual and weights", 2048 + i) / rms;
                assertThat(decoded[i] * scale).isCloseTo(y, within(Math.abs(y) / 16 + scale / 1000));
            }
            assertThat(Arrays.stream(decoded).map(Math::abs).max()).hasValue(format.largest());
        }
    }

    /** The model's interpreter holds every byte and tries other orders, where this reference holds only patterns. */
    @ParameterizedTest
    @ValueSource(
            strings = {
                "env.NCCL_ALGO=Ring env.NCCL_PROTO=Simple",
                "env.NCCL_ALGO=Tree env.NCCL_PROTO=LL",
                "workload.op=reduce-scatter",
                "workload.op=all-to-all"
            })
    void aLibrarysPlanLeavesWhatTheModelsInterpreterDoes(String settings) {
        plan = SmallPlans.example(
                "collective.yaml",
                ("cluster.gpus_per_node=2 workload.bytes=20KiB workload.dtype=fp32 " + settings).split(" "));
        survey = new Survey(plan, new DeviceTraits(false, false, true, false), false);
        contents = PlanLowering.finalContents(survey);
        Interpreter interpreter = new Interpreter(plan, new Values() {
            @Override
            public byte[] reduce(Site site, Op op, List<byte[]> terms) {
                ByteBuffer sum = ByteBuffer.allocate(terms.get(0).length).order(ByteOrder.LITTLE_ENDIAN);
                for (byte[] term : terms) {
                    ByteBuffer floats = ByteBuffer.wrap(term).order(ByteOrder.LITTLE_ENDIAN);
                    for (int at = 0; at < term.length; at += Float.BYTES) {
                        sum.putFloat(at, sum.getFloat(at) + floats.getFloat(at));
                    }
                }
                return sum.array();
            }
        });
        for (int rank = 0; rank < plan.ranks(); rank++) {
            byte[] input = interpreter.memory().bytes(rank, "input");
            for (int at = 0; at < input.length; at++) {
                input[at] = byteAt(rank, "input", at);
            }
        }

        assertThat(interpreter.run(7)).isEmpty();
        for (int rank = 0; rank < plan.ranks(); rank++) {
            byte[] output = interpreter.memory().bytes(rank, "output");
            byte[] foretold = new byte[output.length];
            for (int at = 0; at < output.length; at++) {
                foretold[at] = byteAt(rank, "output", at);
            }
            assertThat(foretold).isEqualTo(output);
        }
    }
}
