package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Iterator;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Runs a program on the CPU, in the order that its author had in mind: lanes take one instruction each in turn, and no
 * rank starts its next kernel while another can still go on. A safe protocol gives the same values in every order.
 */
final class Reference {
    /** Told what each logging copy should have found, leg by leg. */
    @FunctionalInterface
    interface Listener {
        void expect(LaneCode lane, Instruction copy, int leg, ByteBuffer memory);
    }

    private final ByteBuffer[] data;
    private final long[][] control;
    private final Listener listener;
    private final List<Progress> queues;

    Reference(Program program, Listener listener) {
        this.listener = listener;
        Layout layout = program.layout();
        data = Stream.generate(() -> ByteBuffer.allocate(layout.logStart()).order(ByteOrder.nativeOrder()))
                .limit(layout.ranks())
                .toArray(ByteBuffer[]::new);
        control = new long[layout.ranks()][layout.controlWords()];
        queues = program.queues().stream().map(Progress::new).toList();
    }

    /** Stops when every lane has finished or is stuck. */
    void run() {
        boolean moved = true;
        while (moved) {
            moved = onAll(Progress::step) || onAll(Progress::startNextKernel);
        }
    }

    private boolean onAll(Predicate<Progress> action) {
        boolean any = false;
        for (Progress queue : queues) {
            any |= action.test(queue);
        }
        return any;
    }

    /** Returns false if it has to wait. */
    private boolean execute(@Nullable LaneCode lane, Instruction op) {
        Place source = op.source();
        Place target = op.target();
        for (int leg = 0; leg < (op.opcode() == Instruction.Opcode.REDUCE ? 1 : op.legs()); leg++) {
            switch (op.opcode()) {
                case WRITE -> Patterns.fill(data[target.rank()], target.offset(), op.bytes(), (int) op.value());
                case COPY -> {
                    if (op.isLog() && lane != null) {
                        listener.expect(lane, op, leg, data[source.rank(leg)]);
                    } else {
                        data[target.rank(leg)].put(
                                target.offset(leg), data[source.rank(leg)], source.offset(leg), op.bytes());
                    }
                }
                case REDUCE -> reduce(op);
                case NOTIFY -> {
                    long[] flags = control[target.rank(leg)];
                    flags[target.offset()] = op.value() + (op.has(Instruction.STORE) ? 0 : flags[target.offset()]);
                }
                case WAIT -> {
                    long flag = control[source.rank()][source.offset(leg)];
                    if (op.has(Instruction.EXACT) ? flag != op.value() : flag < op.value()) {
                        return false;
                    }
                }
                // Freed memory keeps its values here, so that any poison which a lane saw counts as wrong.
                case POISON, READ, PAUSE, STAMP, END -> {}
            }
        }
        return true;
    }

    private void reduce(Instruction op) {
        Dtype dtype = op.dtype();
        int width = op.bytes() / dtype.bytes();
        float[] sum = new float[width];
        for (int leg = 0; leg < op.legs(); leg++) {
            add(sum, dtype, op.source(), leg);
        }
        ByteBuffer memory = data[op.target().rank()];
        if (op.epilogue() != Epilogue.NONE) {
            RowNorm.finish(
                    op,
                    sum,
                    add(new float[width], dtype, op.addend(), 0),
                    add(new float[width], dtype, op.addend(), 1),
                    memory);
            return;
        }
        if (op.has(Instruction.ADDEND)) {
            add(sum, dtype, op.addend(), 0);
        }
        for (int i = 0; i < width; i++) {
            Elements.store(dtype, memory, op.target().offset() + i * dtype.bytes(), sum[i]);
        }
    }

    private float[] add(float[] sum, Dtype dtype, Place place, int leg) {
        ByteBuffer memory = data[place.rank(leg)];
        int first = place.offset(leg);
        for (int i = 0; i < sum.length; i++) {
            sum[i] += Elements.load(dtype, memory, first + i * dtype.bytes());
        }
        return sum;
    }

    /** A rank's buffers. */
    ByteBuffer memory(int rank) {
        return data[rank];
    }

    /** How far one queue has come. */
    private final class Progress {
        private final Iterator<Program.Kernel> kernels;
        private List<Program.Block> blocks = List.of();
        private int[] next = {};
        private int running;

        Progress(Program.Queue queue) {
            kernels = queue.kernels().iterator();
        }

        boolean step() {
            boolean moved = false;
            for (int index = 0; index < next.length; index++) {
                Program.Block block = blocks.get(index);
                if (next[index] < block.instructions().size()
                        && execute(block.lane(), block.instructions().get(next[index]))) {
                    moved = true;
                    running -= ++next[index] == block.instructions().size() ? 1 : 0;
                }
            }
            return moved;
        }

        boolean startNextKernel() {
            if (running > 0 || !kernels.hasNext()) {
                return false;
            }
            // A pause takes no turn, or a straggler would be as late here as on the GPU, and its race unseen.
            blocks = kernels.next()
                    .keeping(each -> each.opcode() != Instruction.Opcode.PAUSE)
                    .blocks();
            next = new int[blocks.size()];
            running = next.length;
            return true;
        }
    }
}
