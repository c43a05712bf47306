package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.moe.MoeKeys.Signalling;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Sends a token once to each node, where the GPU with the sender's index forwards it to its ranks: DeepEP's normal mode,
 * mori and UCCL. Combine goes the other way, and that GPU sums before it sends.
 *
 * <p>Each channel has a ring of slots for each other node. A slot has its own signal, so chunks may land in any order,
 * and the receiver returns a credit for each half of the ring. Rings and their counts carry on from call to call.
 */
final class ForwardedExchange implements TokenExchange {
    private static final int MOST_STORING_BLOCKS = 8;
    private static final int MOST_SLOTS = 32;

    private final TokenCounts counts;
    private final MoeShape shape;
    private final MoeContexts contexts;
    private final boolean dispatch;
    private final boolean withData;
    private final long rowBytes;
    private final long fixedCost;
    private final int storingBlocks;

    /** Every channel cuts its tokens for every node into this many chunks, some of which may be empty. */
    private final int chunks;

    private final int slotRows;
    private final int slots;
    private final int slotsPerCredit;

    private final TokenBuffers buffers;
    private final int rings;
    private final int sums;
    private final int tails;
    private final int heads;
    private final int gathered;

    ForwardedExchange(
            Settings settings, PlanBuilder plan, TokenCounts counts, MoeContexts contexts, Direction direction) {
        this.counts = counts;
        this.contexts = contexts;
        shape = counts.shape();
        dispatch = direction == Direction.DISPATCH;
        withData = settings.find(MoeKeys.SIGNALLING)
                .map(Signalling.WITH_DATA::equals)
                .orElse(true);
        rowBytes = shape.withRouting(direction);
        fixedCost = settings.get(MoeKeys.FORWARDED_COST);
        storingBlocks = Math.min(shape.gpus(), MOST_STORING_BLOCKS);

        int ringTokens = settings.get(MoeKeys.RING_TOKENS);
        int longest = Math.max(1, ceilDiv(mostToOneNode(), contexts.count()));
        int putTokens = Math.min(ringTokens, settings.find(MoeKeys.PUT_TOKENS).orElse(32));
        int leastPuts = settings.find(MoeKeys.LEAST_PUTS).orElse(dispatch ? 16 : 4);
        chunks = Math.max(ceilDiv(longest, putTokens), Math.min(leastPuts, longest));
        slotRows = ceilDiv(longest, chunks);
        slots = Math.min(MOST_SLOTS, ringTokens / slotRows);
        slotsPerCredit = Math.max(1, slots / 2);

        int ringCount = contexts.count() * shape.nodes();
        buffers = dispatch
                ? new TokenBuffers(
                        settings,
                        plan,
                        shape,
                        direction,
                        rowBytes,
                        rank -> shape.tokens(),
                        shape.ranks(),
                        (rank, source) -> counts.toRank(source, rank))
                : new TokenBuffers(
                        settings,
                        plan,
                        shape,
                        direction,
                        rowBytes,
                        rank -> hostedRows(rank)[shape.ranks()],
                        shape.nodes() + shape.gpus(),
                        this::returned);
        rings = buffers.add(settings, plan, "rings", rank -> (long) ringCount * slots * slotRows * rowBytes);
        sums = dispatch
                ? Op.NONE
                : buffers.add(settings, plan, "sums", rank -> (long) ringCount * chunks * slotRows * rowBytes);
        String name = Types.word(direction);
        tails = plan.flags(
                ringCount * slots, i -> "the " + name + " tail of slot " + i % slots + " of " + ringName(i / slots));
        heads = plan.flags(ringCount, ring -> "the " + name + " head of " + ringName(ring));
        gathered = plan.flags(TokenBuffers.SETS, set -> "the node's " + name + " signal of set " + set);
    }

    private int mostToOneNode() {
        return IntStream.range(0, shape.ranks())
                .flatMap(source -> IntStream.range(0, shape.nodes())
                        .filter(node -> node != shape.nodeOf(source))
                        .map(node -> counts.toNode(source, node)))
                .max()
                .orElseThrow();
    }

    /** Combine's inbox has a part for each other node, and then one for each GPU of its own. */
    private int returned(int rank, int part) {
        int own = shape.nodeOf(rank);
        if (part >= shape.nodes()) {
            return counts.toRank(rank, own * shape.gpus() + part - shape.nodes());
        }
        return part == own ? 0 : counts.toNode(rank, part);
    }

    /** Where each source's tokens start in a rank's results. */
    private long[] hostedRows(int rank) {
        return TokenBuffers.prefixSums(shape.ranks(), source -> counts.toRank(source, rank));
    }

    private String ringName(int ring) {
        return "channel " + ring / shape.nodes() + " and node " + ring % shape.nodes();
    }

    @Override
    public List<String> blocks() {
        return Stream.of(
                        named("sender", contexts.count()),
                        named("receiver", contexts.count()),
                        named("local", storingBlocks))
                .flatMap(List::stream)
                .toList();
    }

    private static List<String> named(String role, int count) {
        return IntStream.range(0, count).mapToObj(i -> role + " " + i).toList();
    }

    @Override
    public LongFunction<Script> block(int rank, int block) {
        int channels = contexts.count();
        RankBlock own = new RankBlock(rank, block < 2 * channels ? block % channels : block - 2 * channels);
        return block < channels ? own::sender : block < 2 * channels ? own::receiver : own::local;
    }

    /** The ops of one block, which is the {@code channel}-th of its role. */
    private final class RankBlock {
        private final int rank;
        private final int index;
        private final int node;
        private final int firstInNode;
        private final int channel;
        private final int others = shape.nodes() - 1;

        /** In combine, {@link #hostedRows} of each GPU of the node. */
        private final long[][] results;

        RankBlock(int rank, int channel) {
            this.rank = rank;
            this.channel = channel;
            index = rank % shape.ranks();
            node = shape.nodeOf(index);
            firstInNode = rank - index % shape.gpus();
            results = IntStream.range(0, dispatch ? 0 : shape.gpus())
                    .mapToObj(gpu -> hostedRows(node * shape.gpus() + gpu))
                    .toArray(long[][]::new);
        }

        Script sender(long call) {
            int gathering = dispatch ? 0 : shape.gpus() + 1;
            int context = contexts.first() + channel;
            Script body = Script.loop((long) chunks * others, gathering + (withData ? 2 : 3), (turn, step, op) -> {
                int chunk = (int) (turn / others);
                int far = (node + 1 + (int) (turn % others)) % shape.nodes();
                long sequence = call * chunks + chunk;
                int tokens = dispatch ? counts.toNode(index, far) : counts.toNode(twin(far), node);
                long rows = rows(tokens, chunk, 0);
                long staged = ((long) ring(far) * chunks + chunk) * slotRows * rowBytes;
                int peer = rank - index + twin(far);
                int tail = tails + slot(node, sequence);
                if (step < gathering - 1) {
                    gather(op, twin(far), rotated(step), chunk);
                } else if (step < gathering) {
                    orSkip(rows, op.write().into(rank, sums, staged, rows * rowBytes));
                } else if (step == gathering) {
                    op.await(heads + ring(far), Math.max(0, sequence - slots + slotsPerCredit) / slotsPerCredit);
                } else if (step == gathering + 1) {
                    op.put(context, peer).into(peer, rings, slotOffset(node, sequence), rows * rowBytes);
                    if (dispatch) {
                        buffers.fromSource(op, rank, firstRow(tokens, chunk, 0), rows);
                    } else {
                        op.from(rank, sums, staged, rows * rowBytes);
                    }
                    op.signal(withData ? tail : Op.NONE).aggregate(!withData);
                } else {
                    op.put(context, peer).signal(tail);
                }
            });
            return Script.sequence(awaitResults(call), body, Script.of(op -> op.flush(context)));
        }

        Script receiver(long call) {
            int copies = dispatch ? shape.gpus() : 1;
            Script body = Script.loop((long) chunks * others, copies + 2, (turn, step, op) -> {
                int chunk = (int) (turn / others);
                int far = Math.floorMod(node - 1 - (int) (turn % others), shape.nodes());
                long sequence = call * chunks + chunk;
                if (step == 0) {
                    op.await(tails + slot(far, sequence), sequence / slots + 1);
                } else if (step <= copies) {
                    int gpu = dispatch ? rotated(step - 1) : index % shape.gpus();
                    int tokens =
                            dispatch ? counts.toRank(twin(far), node * shape.gpus() + gpu) : counts.toNode(index, far);
                    int phase = dispatch ? gpu : 0;
                    long rows = rows(tokens, chunk, phase);
                    op.copy().from(rank, rings, slotOffset(far, sequence), rows * rowBytes);
                    buffers.intoInbox(
                            op,
                            firstInNode + gpu,
                            call,
                            dispatch ? twin(far) : far,
                            firstRow(tokens, chunk, phase),
                            rows);
                    orSkip(rows, op);
                } else if ((sequence + 1) % slotsPerCredit == 0) {
                    op.put(contexts.first() + contexts.count() + channel, rank - index + twin(far))
                            .signal(heads + ring(node));
                } else {
                    op.skip();
                }
            });
            return dispatch ? Script.sequence(body, tellNode(call)) : body;
        }

        /** Tokens for the rank's own node need no ring. Dispatch stores them, and combine loads them. */
        Script local(long call) {
            Script copies = Script.times(ceilDiv(shape.gpus() - channel, storingBlocks), (i, op) -> {
                int gpu = (index + channel + (int) i * storingBlocks) % shape.gpus();
                long rows = counts.toRank(index, node * shape.gpus() + gpu);
                if (dispatch) {
                    buffers.intoInbox(
                            buffers.fromSource(op.copy(), rank, 0, rows), firstInNode + gpu, call, index, 0, rows);
                } else {
                    buffers.fromSource(op.copy(), firstInNode + gpu, results[gpu][index], rows);
                    buffers.intoInbox(op, rank, call, shape.nodes() + gpu, 0, rows);
                }
                orSkip(rows, op);
            });
            if (!dispatch) {
                return Script.sequence(channel == 0 ? tellNode(call) : Script.sequence(), awaitResults(call), copies);
            }
            return Script.sequence(
                    copies,
                    tellNode(call),
                    channel == 0 ? awaitNode(call, contexts.count() + storingBlocks) : Script.sequence());
        }

        private void gather(Op op, int source, int gpu, int chunk) {
            int tokens = counts.toRank(source, node * shape.gpus() + gpu);
            long rows = rows(tokens, chunk, gpu);
            orSkip(
                    rows,
                    buffers.fromSource(
                            op.read(), firstInNode + gpu, results[gpu][source] + firstRow(tokens, chunk, gpu), rows));
        }

        private Script awaitResults(long call) {
            return dispatch ? Script.sequence() : awaitNode(call, 1);
        }

        private Script tellNode(long call) {
            return Script.of(op -> op.notify(firstInNode, gathered + (int) (call % TokenBuffers.SETS))
                    .legs(shape.gpus()));
        }

        private Script awaitNode(long call, int signalsFromEach) {
            long total = (long) shape.gpus() * signalsFromEach * (call / TokenBuffers.SETS + 1);
            return Script.of(op -> op.await(gathered + (int) (call % TokenBuffers.SETS), total));
        }

        /** The rank with this one's index in another node. */
        private int twin(int far) {
            return far * shape.gpus() + index % shape.gpus();
        }

        /** Channels start at different GPUs, so that on a mesh they use different links. */
        private int rotated(int step) {
            return (index + channel + step) % shape.gpus();
        }

        private int ring(int far) {
            return channel * shape.nodes() + far;
        }

        private int slot(int far, long sequence) {
            return ring(far) * slots + (int) (sequence % slots);
        }

        private long slotOffset(int far, long sequence) {
            return rowBytes * slotRows * slot(far, sequence);
        }

        /** Tokens are shared evenly among the channels' chunks. The phase keeps the GPUs' odd rows out of one chunk. */
        private long firstRow(int tokens, int chunk, int phase) {
            long pieces = (long) contexts.count() * chunks;
            return (((long) channel * chunks + chunk) * tokens + phase * pieces / shape.gpus()) / pieces;
        }

        private long rows(int tokens, int chunk, int phase) {
            return firstRow(tokens, chunk + 1, phase) - firstRow(tokens, chunk, phase);
        }
    }

    private static void orSkip(long rows, Op op) {
        if (rows == 0) {
            op.skip();
        }
    }

    private static int ceilDiv(int dividend, int divisor) {
        return (int) Sizes.ceilDiv(dividend, divisor);
    }

    @Override
    public Script unpack(int rank, long call) {
        return buffers.unpack(rank, call, true);
    }

    @Override
    public int source() {
        return buffers.source();
    }

    @Override
    public long fixedCost() {
        return fixedCost;
    }
}
