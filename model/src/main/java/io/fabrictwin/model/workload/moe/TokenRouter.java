package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Sizes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * Draws each token's experts from a seed, by weight and without repeats. Once a token has reached its limit of nodes it
 * draws only from those, which is what choosing the nodes with the best scores comes to.
 */
public final class TokenRouter {
    private static final long MOST_DRAWS = 1L << 27;
    private static final long MOST_PAIRS = 1L << 23;

    private final MoeShape shape;
    private final SplittableRandom random;
    private final double[] weights;
    private final double[] nodeWeights;
    private final int[] chosen;

    private TokenRouter(MoeShape shape, long seed) {
        this.shape = shape;
        random = new SplittableRandom(seed);
        weights = new double[shape.experts()];
        nodeWeights = new double[shape.nodes()];
        chosen = new int[shape.topK()];
    }

    /** Routes by {@code workload.skew} and {@code workload.node_limit}. A refusal blames {@code tokensKey}. */
    public static TokenCounts seeded(Settings settings, MoeShape shape, Key<?> tokensKey) {
        requireWithinLimits(settings, shape, tokensKey);
        int limit = settings.get(MoeKeys.NODE_LIMIT);
        if (limit > 0 && limit < shape.nodes() && (long) limit * (shape.experts() / shape.nodes()) < shape.topK()) {
            throw settings.error(
                    MoeKeys.NODE_LIMIT,
                    limit + " nodes may hold fewer than a token's " + shape.topK() + " experts; raise it");
        }
        long seed = settings.get(Noise.SEED);
        List<Integer> byPopularity =
                new ArrayList<>(IntStream.range(0, shape.experts()).boxed().toList());
        Collections.shuffle(byPopularity, new Random(seed));
        TokenRouter router = new TokenRouter(shape, seed);
        double skew = settings.get(MoeKeys.SKEW);
        for (int place = 0; place < shape.experts(); place++) {
            router.weights[byPopularity.get(place)] = Math.pow(place + 1, -skew);
        }
        return router.route(limit == 0 ? shape.nodes() : limit);
    }

    /** Deals each rank's counts out to its tokens. Which experts share a token is not in the table, so it is drawn. */
    static TokenCounts dealt(Settings settings, MoeShape shape, int[][] table) {
        requireWithinLimits(settings, shape, MoeKeys.ROUTING);
        TokenRouter router = new TokenRouter(shape, settings.get(Noise.SEED));
        TokenCounts counts = new TokenCounts(shape);
        for (int source = 0; source < shape.ranks(); source++) {
            router.deal(source, table[source], counts);
        }
        return counts;
    }

    static void requireWithinLimits(Settings settings, MoeShape shape, Key<?> blamed) {
        if ((long) shape.ranks() * Math.max(shape.ranks(), shape.experts()) > MOST_PAIRS) {
            throw settings.error(
                    blamed,
                    "ranks times experts is past the limit of " + Numbers.grouped(MOST_PAIRS) + "; use fewer ranks");
        }
        if ((long) shape.ranks() * shape.tokens() * shape.topK() > MOST_DRAWS) {
            throw settings.error(
                    blamed,
                    "ranks times tokens times top_k is past the limit of " + Numbers.grouped(MOST_DRAWS)
                            + "; use fewer tokens");
        }
    }

    private TokenCounts route(int nodeLimit) {
        TokenCounts counts = new TokenCounts(shape);
        double[] full = weights.clone();
        IntStream.range(0, shape.nodes()).forEach(this::sum);
        double[] fullNodes = nodeWeights.clone();
        boolean[] visited = new boolean[shape.nodes()];
        for (long token = 0; token < (long) shape.ranks() * shape.tokens(); token++) {
            int nodes = 0;
            for (int i = 0; i < chosen.length; i++) {
                int node = draw(i);
                if (!visited[node]) {
                    visited[node] = true;
                    if (++nodes == nodeLimit) {
                        Arrays.setAll(nodeWeights, other -> visited[other] ? nodeWeights[other] : 0);
                    }
                }
            }
            for (int expert : chosen) {
                weights[expert] = full[expert];
            }
            System.arraycopy(fullNodes, 0, nodeWeights, 0, fullNodes.length);
            Arrays.fill(visited, false);
            counts.add((int) (token / shape.tokens()), chosen, chosen.length);
        }
        return counts;
    }

    private void deal(int source, int[] row, TokenCounts counts) {
        int[] left = row.clone();
        long copies = Arrays.stream(left).asLongStream().sum();
        for (int tokens = shape.tokens(); tokens > 0; tokens--) {
            int taken = 0;
            for (int expert = 0; expert < left.length; expert++) {
                // An expert that needs every remaining token cannot be left to chance.
                boolean needed = left[expert] == tokens;
                weights[expert] = needed ? 0 : left[expert];
                if (needed) {
                    chosen[taken++] = expert;
                }
            }
            IntStream.range(0, shape.nodes()).forEach(this::sum);
            for (; taken < Sizes.ceilDiv(copies, tokens); taken++) {
                draw(taken);
            }
            for (int i = 0; i < taken; i++) {
                left[chosen[i]]--;
            }
            copies -= taken;
            counts.add(source, chosen, taken);
        }
        assert copies == 0;
    }

    /** Picks a node and then one of its experts, takes that expert out of the draw, and returns the node. */
    private int draw(int place) {
        double total = 0;
        for (double weight : nodeWeights) {
            total += weight;
        }
        int node = pick(nodeWeights, 0, nodeWeights.length, total);
        chosen[place] = pick(weights, first(node), first(node + 1), nodeWeights[node]);
        weights[chosen[place]] = 0;
        sum(node);
        return node;
    }

    private int pick(double[] among, int from, int to, double total) {
        double mark = random.nextDouble() * total;
        int last = -1;
        for (int i = from; i < to && mark >= 0; i++) {
            if (among[i] > 0) {
                last = i;
                mark -= among[i];
            }
        }
        return last;
    }

    private void sum(int node) {
        double sum = 0;
        for (int expert = first(node), end = first(node + 1); expert < end; expert++) {
            sum += weights[expert];
        }
        nodeWeights[node] = sum;
    }

    private int first(int node) {
        return shape.firstExpert(node * shape.gpus());
    }
}
