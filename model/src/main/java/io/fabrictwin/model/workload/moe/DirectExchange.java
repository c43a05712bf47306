package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeProtocol;
import io.fabrictwin.model.workload.moe.MoeKeys.Signalling;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongFunction;
import java.util.stream.IntStream;

/**
 * Sends a copy of each token straight to each of its experts, or to each of their ranks: DeepEP's low-latency mode, pplx
 * and NCCL EP. Peers in the node get stores. Every rank signals every other in every call, even with no tokens, which
 * is what makes two inboxes enough.
 */
final class DirectExchange implements TokenExchange {
    private static final int MOST_STORING_BLOCKS = 8;

    /**
     * The tokens between one source and one target, an expert or a rank.
     *
     * @param part their place in the peer's inbox
     */
    private record TokenRun(int peer, int part, long firstRow, int rows) {}

    private final TokenCounts counts;
    private final MoeShape shape;
    private final MoeContexts contexts;
    private final Direction direction;
    private final boolean perExpert;
    private final boolean withData;
    private final int putTokens;
    private final int doorbellBatch;
    private final int storingBlocks;
    private final long fixedCost;
    private final TokenBuffers buffers;
    private final int arrived;

    DirectExchange(Settings settings, PlanBuilder plan, TokenCounts counts, MoeContexts contexts, Direction direction) {
        this.counts = counts;
        this.contexts = contexts;
        this.direction = direction;
        shape = counts.shape();
        perExpert = settings.get(MoeKeys.PROTOCOL) == MoeProtocol.PER_EXPERT;
        boolean remote = shape.nodes() > 1;
        withData = remote
                && settings.find(MoeKeys.SIGNALLING)
                        .map(Signalling.WITH_DATA::equals)
                        .orElse(!perExpert);
        putTokens = remote ? settings.find(MoeKeys.PUT_TOKENS).orElse(1) : 1;
        doorbellBatch = remote ? settings.get(MoeKeys.DOORBELL_BATCH) : 1;
        storingBlocks = Math.min(shape.gpus(), MOST_STORING_BLOCKS);
        fixedCost = settings.get(remote ? MoeKeys.DIRECT_COST : MoeKeys.LOCAL_COST);
        boolean out = direction == Direction.DISPATCH;
        buffers = new TokenBuffers(
                settings,
                plan,
                shape,
                direction,
                perExpert ? shape.forOneExpert(direction) : shape.withRouting(direction),
                rank -> out
                        ? shape.tokens()
                        : IntStream.range(0, hostedParts())
                                .mapToLong(part -> hosted(rank, part))
                                .sum(),
                out ? hostedParts() : firstTarget(shape.ranks()),
                out ? this::hosted : this::count);
        arrived = plan.flags(TokenBuffers.SETS, set -> "the " + Types.word(direction) + " signal of set " + set);
    }

    private int firstTarget(int rank) {
        return perExpert ? shape.firstExpert(rank) : rank;
    }

    private int count(int source, int target) {
        return perExpert ? counts.toExpert(source, target) : counts.toRank(source, target);
    }

    /** An expert's rank keeps a run of rows for each of its targets and each source. Rank 0 has the most targets. */
    private int hostedParts() {
        return firstTarget(1) * shape.ranks();
    }

    private int hosted(int rank, int part) {
        int target = firstTarget(rank) + part / shape.ranks();
        return target < firstTarget(rank + 1) ? count(part % shape.ranks(), target) : 0;
    }

    /** What a rank sends, starting with its neighbour so that the ranks do not all aim at one peer. */
    private List<TokenRun> runs(int rank) {
        List<TokenRun> runs = new ArrayList<>();
        boolean out = direction == Direction.DISPATCH;
        long[] hostedRows = TokenBuffers.prefixSums(out ? 0 : hostedParts(), part -> hosted(rank, part));
        for (int step = 1; step <= shape.ranks(); step++) {
            int peer = (rank + step) % shape.ranks();
            int host = out ? peer : rank;
            int source = out ? rank : peer;
            for (int target = firstTarget(host); target < firstTarget(host + 1); target++) {
                int hostedPart = (target - firstTarget(host)) * shape.ranks() + source;
                runs.add(new TokenRun(
                        peer, out ? hostedPart : target, out ? 0 : hostedRows[hostedPart], count(source, target)));
            }
        }
        return runs;
    }

    @Override
    public List<String> blocks() {
        return IntStream.range(0, contexts.count() + storingBlocks)
                .mapToObj(
                        block -> block < contexts.count() ? "context " + block : "stores " + (block - contexts.count()))
                .toList();
    }

    @Override
    public LongFunction<Script> block(int rank, int block) {
        int index = rank % shape.ranks();
        int base = rank - index;
        List<TokenRun> runs = runs(index);
        if (block < contexts.count()) {
            List<TokenRun> remote =
                    runs.stream().filter(run -> !near(index, run.peer)).toList();
            List<TokenRun> own = IntStream.iterate(block, i -> i < remote.size(), i -> i + contexts.count())
                    .mapToObj(remote::get)
                    .toList();
            int context = contexts.first() + block;
            return call -> Script.sequence(
                    Script.sequence(own.stream()
                            .map(run -> puts(rank, base, context, run, call))
                            .toList()),
                    Script.times(Math.min(1, own.size()), (i, op) -> op.flush(context)));
        }
        int storer = block - contexts.count();
        List<TokenRun> own = runs.stream()
                .filter(run -> near(index, run.peer)
                        && Math.floorMod(run.peer - index, shape.gpus()) % storingBlocks == storer)
                .toList();
        long arrivals = storer == 0 ? arrivals(index) : 0;
        return call -> Script.sequence(
                Script.sequence(
                        own.stream().map(run -> stores(rank, base, run, call)).toList()),
                Script.times(
                        Math.min(1, arrivals),
                        (i, op) -> op.await(flag(call), arrivals * (call / TokenBuffers.SETS + 1))));
    }

    private Script puts(int rank, int base, int context, TokenRun run, long call) {
        int peer = base + run.peer;
        Script tokens = Script.times(putsOf(run.rows), (put, op) -> {
            long row = put * putTokens;
            long rows = Math.min(putTokens, run.rows - row);
            buffers.fromSource(op.put(context, peer), rank, run.firstRow + row, rows);
            buffers.intoInbox(op, peer, call, run.part, row, rows)
                    .signal(withData ? flag(call) : Op.NONE)
                    .aggregate((put + 1) % doorbellBatch != 0);
        });
        // This one carries the count, and rings for what is still deferred.
        return Script.sequence(tokens, Script.of(op -> op.put(context, peer).signal(flag(call))));
    }

    private Script stores(int rank, int base, TokenRun run, long call) {
        int peer = base + run.peer;
        Script tokens = Script.times(Math.min(1, run.rows), (i, op) -> {
            buffers.fromSource(op.copy(), rank, run.firstRow, run.rows);
            buffers.intoInbox(op, peer, call, run.part, 0, run.rows);
        });
        return Script.sequence(tokens, Script.of(op -> op.notify(peer, flag(call))));
    }

    /** The signals that a rank gets in one call. */
    private long arrivals(int rank) {
        boolean out = direction == Direction.DISPATCH;
        long signals = 0;
        for (int peer = 0; peer < shape.ranks(); peer++) {
            int host = out ? rank : peer;
            for (int target = firstTarget(host); target < firstTarget(host + 1); target++) {
                signals += 1 + (withData && !near(rank, peer) ? putsOf(count(out ? peer : rank, target)) : 0);
            }
        }
        return signals;
    }

    private int putsOf(int rows) {
        return (int) Sizes.ceilDiv(rows, putTokens);
    }

    private boolean near(int rank, int peer) {
        return shape.nodeOf(rank) == shape.nodeOf(peer);
    }

    private int flag(long call) {
        return arrived + (int) (call % TokenBuffers.SETS);
    }

    @Override
    public Script unpack(int rank, long call) {
        return buffers.unpack(rank, call, !perExpert);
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
