package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.bridge.Library;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** A program loaded on the GPUs. The JVM starts a replay and reads its stamps afterwards: it is on no timed path. */
final class Session implements AutoCloseable {
    private static final int DOWNLOAD_BYTES = 8 << 20;

    private final Library library;
    private final Layout layout;
    private final long handle;
    private final int threads;

    /** Rank r lives on GPU r mod {@code gpus}. */
    Session(Library library, Program program, int gpus) {
        this.library = library;
        layout = program.layout();
        Request request = new Request()
                .words(LongStream.range(0, layout.ranks())
                        .map(rank -> rank % gpus)
                        .toArray())
                .word(layout.dataBytes())
                .word(layout.controlWords());
        request.list(program.queues(), queue -> request.word(queue.rank())
                .list(queue.kernels(), kernel -> describe(kernel, Straight.of(queue.rank(), kernel), request))
                .words(encode(queue.kernels())));
        Reply reply = library.call("gpu_open", request);
        handle = reply.word();
        threads = reply.integer();
    }

    private static void describe(Program.Kernel kernel, Optional<Straight> straight, Request request) {
        List<Dtype> summed = kernel.instructions()
                .filter(each -> each.opcode() == Instruction.Opcode.REDUCE)
                .map(Instruction::dtype)
                .distinct()
                .toList();
        if (summed.size() > 1) {
            throw new IllegalStateException("one kernel sums " + summed);
        }
        request.word((summed.isEmpty() ? Dtype.BF16 : summed.get(0)).ordinal())
                .flag(kernel.instructions().anyMatch(each -> each.epilogue() != Epilogue.NONE))
                .word(straight.map(Straight::ranks).orElse(0))
                .bytes(straight.map(Straight::encoded).orElse(new byte[0]))
                .word(kernel.blocks().size())
                .word(kernel.length())
                .word(straight.map(Straight::usefulThreads).orElseGet(kernel::usefulThreads));
    }

    private static long[] encode(List<Program.Kernel> kernels) {
        int size = Instruction.WORDS * Long.BYTES;
        int count = kernels.stream()
                .mapToInt(kernel -> kernel.blocks().size() * kernel.length())
                .sum();
        ByteBuffer bytes = ByteBuffer.allocate(Math.multiplyExact(count, size)).order(ByteOrder.nativeOrder());
        for (Program.Kernel kernel : kernels) {
            int length = kernel.length();
            for (Program.Block block : kernel.blocks()) {
                block.instructions().forEach(instruction -> instruction.encode(bytes));
                // Zeros are END.
                bytes.position(bytes.position() + (length - block.instructions().size()) * size);
            }
        }
        long[] words = new long[count * Instruction.WORDS];
        bytes.rewind().asLongBuffer().get(words);
        return words;
    }

    /** The largest block with which all lanes are resident at once. */
    int threads() {
        return threads;
    }

    /** Runs the program from its start, and returns each rank's control memory. */
    long[][] replay() {
        library.call("gpu_replay", new Request().word(handle));
        return IntStream.range(0, layout.ranks())
                .mapToObj(rank -> library.call(
                                "gpu_control", new Request().word(handle).word(rank))
                        .words())
                .toArray(long[][]::new);
    }

    /** A rank's log as the last replay left it. Offset 0 is the layout's {@code logStart}. */
    ByteBuffer log(int rank) {
        ByteBuffer log =
                ByteBuffer.allocate(layout.dataBytes() - layout.logStart()).order(ByteOrder.nativeOrder());
        while (log.hasRemaining()) {
            log.put(library.call(
                            "gpu_data",
                            new Request()
                                    .word(handle)
                                    .word(rank)
                                    .word((long) layout.logStart() + log.position())
                                    .word(Math.min(DOWNLOAD_BYTES, log.remaining())))
                    .bytes());
        }
        return log;
    }

    @Override
    public void close() {
        library.call("gpu_close", new Request().word(handle));
    }
}
