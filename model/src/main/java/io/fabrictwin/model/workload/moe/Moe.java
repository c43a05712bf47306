package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.llm.ModelDimensions;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeOp;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeProtocol;
import io.fabrictwin.model.workload.moe.MoeShape.Direction;
import io.fabrictwin.model.workload.moe.TokenExchange.MoeContexts;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.LongFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** An MoE layer's dispatch, combine, or both, over all ranks. Rounds are calls that follow each other with no barrier. */
public final class Moe implements Workload {
    public static final String KIND = "moe";

    /** What a rank really sends through its NICs, on average, over the time. */
    public static final Column<Double> WIRE_GB_PER_S = Column.number("wire_gb_per_s");
    /** What the protocol's own benchmark prints, which also counts copies that stay in the node. */
    public static final Column<Double> RDMA_GB_PER_S = Column.number("rdma_gb_per_s");

    public static final Column<Double> NIC_COPIES = Column.number("nic_copies");
    public static final Column<Long> HOTTEST_RANK = Column.count("hottest_rank");
    /** The hottest rank's tokens over the mean. */
    public static final Column<Double> HOTTEST_LOAD = Column.number("hottest_load");

    @Override
    public String kind() {
        return KIND;
    }

    @Override
    public List<Key<?>> keys() {
        return Stream.of(MoeKeys.OWN, MoeKeys.PROTOCOL_KEYS, ModelFiles.CONFIG_KEYS, Library.keys())
                .flatMap(List::stream)
                .toList();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        TokenCounts counts = route(settings, plan.cluster());
        MoeOp op = settings.get(MoeKeys.OP);
        List<Direction> directions = op == MoeOp.LAYER
                ? List.of(Direction.values())
                : List.of(op == MoeOp.DISPATCH ? Direction.DISPATCH : Direction.COMBINE);
        long[] computing = new long[plan.ranks()];
        if (op == MoeOp.LAYER) {
            long each = settings.get(MoeKeys.EXPERT_COST);
            for (int rank = 0; rank < computing.length; rank++) {
                if (each > Time.MAX / Math.max(1, counts.load(rank))) {
                    throw settings.error(MoeKeys.EXPERT_COST, "a rank would compute for more than a day; lower it");
                }
                computing[rank] = each * counts.load(rank);
            }
        }
        Job job = describe(counts, settings.get(MoeKeys.PROTOCOL), directions);
        if (settings.get(MoeKeys.PROTOCOL) == MoeProtocol.ALL_TO_ALL) {
            AllToAllExchange.compile(settings, plan, counts, directions, job, computing);
            return;
        }
        int rounds = settings.get(WorkloadKeys.ROUNDS);
        MoeContexts contexts = MoeContexts.connect(settings, plan, counts.shape());
        List<TokenExchange> exchanges = directions.stream()
                .map(direction -> TokenExchange.of(settings, plan, counts, contexts, direction))
                .toList();
        int index = plan.job(
                contexts.count() == 0
                        ? job
                        : job.with(
                                Columns.BACKEND, plan.ginTransport().backend().toString()));
        List<String> blocks = exchanges.get(0).blocks();
        plan.lanes(rank -> IntStream.range(0, blocks.size())
                .mapToObj(block -> Lane.of(
                        blocks.get(block), index, script(exchanges, rank, block, rounds, computing[rank], counts)))
                .toList());
    }

    private static Script script(
            List<TokenExchange> exchanges, int rank, int block, int rounds, long computing, TokenCounts counts) {
        List<LongFunction<Script>> kernels =
                exchanges.stream().map(exchange -> exchange.block(rank, block)).toList();
        long resultBytes = counts.shape().payload(Direction.COMBINE);
        boolean runsExperts = block == 0 && counts.load(rank) > 0;
        return Script.nest(rounds, call -> {
            List<Script> parts = new ArrayList<>();
            for (int i = 0; i < exchanges.size(); i++) {
                TokenExchange exchange = exchanges.get(i);
                if (i > 0 && runsExperts) {
                    // One row stands for the experts' stores, whose time is part of their computing.
                    parts.add(Script.of(op -> op.compute(computing)));
                    parts.add(Script.of(op -> op.write().into(rank, exchange.source(), 0, resultBytes)));
                }
                parts.add(Script.of(op -> op.join()));
                parts.add(Script.of(op -> op.overhead(exchange.fixedCost())));
                parts.add(kernels.get(i).apply(call));
                parts.add(Script.of(op -> op.join()));
                if (block == 0) {
                    parts.add(exchange.unpack(rank, call));
                }
            }
            parts.add(Script.of(op -> op.round()));
            return Script.sequence(parts);
        });
    }

    private static TokenCounts route(Settings settings, Cluster cluster) {
        Optional<ModelDimensions> model =
                settings.find(ModelFiles.MODEL).map(unused -> ModelFiles.dimensions(settings));
        if (model.isPresent() && model.get().experts() == 0) {
            throw settings.error(ModelFiles.MODEL, "this model has no experts; name an MoE model, or remove the key");
        }
        int hidden = settings.find(MoeKeys.HIDDEN_SIZE)
                .or(() -> model.map(ModelDimensions::hiddenSize))
                .orElse(7168);
        int experts = settings.find(MoeKeys.EXPERTS)
                .or(() -> model.map(ModelDimensions::experts))
                .orElse(256);
        int topK = settings.find(MoeKeys.TOP_K)
                .or(() -> model.map(ModelDimensions::topK))
                .orElse(8);
        if (cluster.ranks() < 2) {
            throw settings.error(Cluster.NODES, "tokens need a second rank to go to; add nodes or GPUs");
        }
        if (experts < Math.max(topK, cluster.ranks())) {
            throw settings.error(
                    MoeKeys.EXPERTS,
                    experts + " experts are too few for " + cluster.ranks() + " ranks and a top_k of " + topK
                            + "; each rank needs one, so use more experts or fewer ranks");
        }
        Optional<Integer> tokens = settings.find(MoeKeys.TOKENS);
        MoeShape shape = new MoeShape(
                cluster.ranks(),
                cluster.gpusPerDomain(),
                tokens.orElse(128),
                hidden,
                experts,
                topK,
                settings.get(MoeKeys.DTYPE));
        if (settings.find(MoeKeys.ROUTING).isEmpty()) {
            return TokenRouter.seeded(settings, shape, MoeKeys.TOKENS);
        }
        TokenRouter.requireWithinLimits(settings, shape, MoeKeys.ROUTING);
        int[][] table = RoutingTable.read(settings.path(MoeKeys.ROUTING), shape.ranks(), experts);
        int needed = RoutingTable.tokensNeeded(table, topK);
        if (needed == 0) {
            throw settings.error(MoeKeys.ROUTING, "the table sends no token; give it some counts");
        }
        if (tokens.orElse(needed) < needed) {
            throw settings.error(
                    MoeKeys.TOKENS,
                    "with a top_k of " + topK + " the counts of workload.routing need " + needed
                            + " tokens on a rank; raise it, or remove it");
        }
        return TokenRouter.dealt(
                settings,
                new MoeShape(shape.ranks(), shape.gpus(), tokens.orElse(needed), hidden, experts, topK, shape.dtype()),
                table);
    }

    private static Job describe(TokenCounts counts, MoeProtocol protocol, List<Direction> directions) {
        MoeShape shape = counts.shape();
        long payload = directions.stream().mapToLong(shape::payload).sum();
        long message = directions.stream()
                .mapToLong(direction -> switch (protocol) {
                    case PER_EXPERT -> shape.forOneExpert(direction);
                    case PER_RANK, PER_NODE -> shape.withRouting(direction);
                    case ALL_TO_ALL -> shape.payload(direction);
                })
                .sum();
        double crossing = mean(counts, protocol, false);
        // DeepEP counts a hierarchical protocol's tokens once a node, its own included, and any other's once an expert.
        double printed = mean(counts, protocol == MoeProtocol.PER_NODE ? protocol : MoeProtocol.PER_EXPERT, true);
        long[] loads = IntStream.range(0, shape.ranks()).mapToLong(counts::load).toArray();
        int hottest = IntStream.range(0, loads.length)
                .boxed()
                .max(Comparator.comparing(rank -> loads[rank]))
                .orElseThrow();
        return Job.of(shape.ranks(), shape.tokens() * payload)
                .withRate(WIRE_GB_PER_S, crossing * message)
                .withRate(RDMA_GB_PER_S, printed * payload)
                .with(NIC_COPIES, hundredths(crossing / shape.tokens()))
                .with(HOTTEST_RANK, (long) hottest)
                .with(HOTTEST_LOAD, hundredths(loads[hottest] / mean(counts, MoeProtocol.PER_EXPERT, true)));
    }

    private static double hundredths(double value) {
        return Math.round(100 * value) / 100.0;
    }

    private static double mean(TokenCounts counts, MoeProtocol protocol, boolean ownNodeToo) {
        return IntStream.range(0, counts.shape().ranks())
                .mapToLong(source -> counts.sent(protocol, source, ownNodeToo))
                .average()
                .orElseThrow();
    }
}
