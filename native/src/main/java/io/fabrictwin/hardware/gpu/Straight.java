package io.fabrictwin.hardware.gpu;

import io.fabrictwin.model.ops.Epilogue;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.stream.IntStream;

/**
 * Recognises a kernel whose lanes all do the same, and writes them as the one argument of gpu/straight.h. Each lane
 * must be a barrier and then, in this order, any of: a sum of all ranks' bytes, a barrier, a gather, a barrier, a stamp.
 */
final class Straight {
    private static final int BYTES = 96;
    private static final int PART_BYTES = 16;
    private static final List<Integer> RANKS = List.of(2, 4, 6, 8);

    private final int rank;
    private final List<Program.Block> blocks;
    private final int length;
    private final int ranks;
    private final ByteBuffer out = ByteBuffer.allocate(BYTES).order(ByteOrder.nativeOrder());
    /** The index, in every lane, of the next instruction to recognise. */
    private int next;

    private int mostPacks;

    private Straight(int rank, Program.Kernel kernel) {
        this.rank = rank;
        blocks = kernel.blocks();
        length = kernel.length();
        ranks = first(0).legs();
    }

    static Optional<Straight> of(int rank, Program.Kernel kernel) {
        int length = kernel.length();
        boolean alike = length > 0
                && kernel.blocks().stream()
                        .allMatch(block -> block.instructions().size() == length);
        return alike ? Optional.of(new Straight(rank, kernel)).filter(Straight::recognise) : Optional.empty();
    }

    private boolean recognise() {
        if (!RANKS.contains(ranks) || !barrier()) {
            return false;
        }
        boolean sums = shares(Instruction.Opcode.REDUCE);
        boolean meetsBetween = barrier();
        boolean gathers = shares(Instruction.Opcode.COPY);
        int gatherStep = gathers ? first(next - 1).target().offsetStep() : 0;
        barrier();
        out.putInt(gatherStep);
        stamp();
        out.putInt(rank);
        // With no barrier between, a gather could read what other threads of the block have yet to sum.
        return next == length && (meetsBetween || !sums || !gathers);
    }

    private boolean barrier() {
        if (next + 1 >= length) {
            return absent();
        }
        Instruction notify = first(next);
        Instruction wait = first(next + 1);
        long value = notify.value();
        boolean found = value > 0
                && value <= Integer.MAX_VALUE
                && notify.has(Instruction.STORE)
                && all(
                        next,
                        (block, each) -> each.equals(Instruction.notify(
                                ranks,
                                new Place(0, 1, notify.target().offset() + block * Instruction.MAX_LEGS, 0),
                                notify.modifiers(),
                                value)))
                && all(
                        next + 1,
                        (block, each) -> each.opcode() == Instruction.Opcode.WAIT
                                && each.modifiers() == 0
                                && each.legs() == ranks
                                && each.value() == value
                                && each.source()
                                        .equals(new Place(
                                                rank, 0, wait.source().offset() + block * Instruction.MAX_LEGS, 1)));
        if (!found) {
            return absent();
        }
        out.putInt(notify.target().offset()).putInt(wait.source().offset()).putInt((int) value);
        out.putShort((short) (notify.modifiers() & Instruction.RELEASE)).putShort((short) (next + 1));
        next += 2;
        return true;
    }

    private boolean shares(Instruction.Opcode opcode) {
        if (next == length) {
            return absent();
        }
        Instruction model = first(next);
        int total = blocks.stream()
                .mapToInt(block -> block.instructions().get(next).bytes() / Instruction.PACK)
                .sum();
        int packs = total / blocks.size();
        int longer = total % blocks.size();
        Place source = new Place(0, 1, model.source().offset(), 0);
        Place target =
                new Place(rank, 0, model.target().offset(), model.target().offsetStep());
        boolean found = packs > 0
                && (source.offset() | target.offset() | target.offsetStep()) % Instruction.PACK == 0
                && all(next, (block, each) -> {
                    int start = (block * packs + Math.min(block, longer)) * Instruction.PACK;
                    return each.opcode() == opcode
                            && each.modifiers() == 0
                            && each.epilogue() == Epilogue.NONE
                            && each.legs() == ranks
                            && each.bytes() == (packs + (block < longer ? 1 : 0)) * Instruction.PACK
                            && each.source().equals(source.plus(start))
                            && each.target().equals(target.plus(start));
                });
        if (!found) {
            return absent();
        }
        out.putInt(source.offset()).putInt(target.offset()).putInt(packs).putInt(longer);
        mostPacks = Math.max(mostPacks, model.bytes() / Instruction.PACK);
        next++;
        return true;
    }

    private void stamp() {
        int word = next < length ? first(next).target().offset() : 0;
        int step = next < length && blocks.size() > 1
                ? blocks.get(1).instructions().get(next).target().offset() - word
                : 0;
        boolean found = next < length
                && all(next, (block, each) -> each.equals(Instruction.stamp(Place.at(rank, word + block * step))));
        out.putInt(found ? word : 0).putInt(step);
        next += found ? 1 : 0;
    }

    private boolean absent() {
        out.position(out.position() + PART_BYTES);
        return false;
    }

    private Instruction first(int index) {
        return blocks.get(0).instructions().get(index);
    }

    private boolean all(int index, BiPredicate<Integer, Instruction> fits) {
        return IntStream.range(0, blocks.size())
                .allMatch(block ->
                        fits.test(block, blocks.get(block).instructions().get(index)));
    }

    int ranks() {
        return ranks;
    }

    /** A thread takes one pack of every rank. */
    int usefulThreads() {
        return Math.max(ranks, mostPacks);
    }

    byte[] encoded() {
        return out.array();
    }
}
