package io.fabrictwin.model.workload.weightsync;

import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** A small random model and two layouts, with the sharding rules written out a second time, tensor by tensor. */
final class RandomSync {
    /** With {@code fsdp} above 0, {@code dp} counts copies of those shards. */
    record Ways(int tp, int pp, int dp, int ep, int expertTp, int fsdp) {
        int ranks() {
            return Math.max(fsdp, 1) * tp * pp * dp;
        }
    }

    /** Rows and columns of a whole tensor; a vector has one column. */
    record Slice(int top, int bottom, int left, int right) {
        static Slice parse(String python) {
            int[] ends = Pattern.compile("\\d+")
                    .matcher(python)
                    .results()
                    .mapToInt(number -> Integer.parseInt(number.group()))
                    .toArray();
            return ends.length == 2 ? new Slice(ends[0], ends[1], 0, 1) : new Slice(ends[0], ends[1], ends[2], ends[3]);
        }

        int elements() {
            return (bottom - top) * (right - left);
        }

        /** Where a slice of a local tensor lies in the whole, if this is the local tensor. */
        Slice at(Slice local) {
            Slice whole = new Slice(top + local.top, top + local.bottom, left + local.left, left + local.right);
            assertThat(whole.bottom <= bottom && whole.right <= right)
                    .as("%s lies in %s", whole, this)
                    .isTrue();
            return whole;
        }
    }

    private static final int HEADS = 12;
    private static final int HIDDEN = 5;
    private static final int WIDTH = 12;
    private static final int EXPERTS = 4;

    final Ways trainer;
    final Ways inference;

    private final Random random;
    private final String family;
    private final int layers;
    private final int kvHeads;
    private final int headSize;
    private final int vocabulary;
    private final boolean tied;

    RandomSync(long seed) {
        random = new Random(seed);
        family = pick(List.of("llama", "qwen2", "qwen3", "qwen3_moe", "mixtral"));
        layers = 1 + random.nextInt(5);
        kvHeads = pick(List.of(1, 2, 4, 12));
        headSize = 1 + random.nextInt(2);
        // Padded to 192, which 3 and 4 both divide; the last rank's share is short or empty.
        vocabulary = 129 + random.nextInt(64);
        tied = random.nextBoolean();
        trainer = random.nextInt(4) == 0
                ? new Ways(1, 1, 1 + random.nextInt(2), 1, 1, 1 + random.nextInt(9))
                : parallel();
        inference = parallel();
    }

    private <T> T pick(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private boolean isMixture() {
        return family.equals("qwen3_moe") || family.equals("mixtral");
    }

    private Ways parallel() {
        while (true) {
            int ep = isMixture() ? pick(List.of(1, 2, 4)) : 1;
            int tp = pick(List.of(1, 2, 3, 4, 6));
            Ways ways = new Ways(
                    tp,
                    1 + random.nextInt(Math.min(3, layers)),
                    1 + random.nextInt(3),
                    ep,
                    isMixture() ? pick(List.of(1, 2, 3)) : tp,
                    0);
            if ((kvHeads % tp == 0 || tp % kvHeads == 0)
                    && tp * ways.dp % (ep * ways.expertTp) == 0
                    && ways.ranks() <= 24) {
                return ways;
            }
        }
    }

    SyncStudy in(Path folder) {
        int perNode = pick(List.of(1, 2, 3, 4, 8));
        return Config.of(family, layers, HIDDEN, HEADS, kvHeads, WIDTH, vocabulary)
                .with("head_dim", headSize)
                .with("tie_word_embeddings", tied)
                .with(family.equals("mixtral") ? "num_local_experts" : "num_experts", EXPERTS)
                .with("moe_intermediate_size", WIDTH)
                .in(folder)
                .with(
                        "workload.trainer="
                                + (trainer.fsdp > 0
                                        ? "{fsdp: " + trainer.fsdp + ", dp: " + trainer.dp + "}"
                                        : yaml(trainer, "dp")),
                        "workload.inference=" + yaml(inference, "replicas"),
                        "workload.placement=" + pick(List.of("separated", "collocated")),
                        "workload.bucket=" + pick(List.of(1, 300, 2000, 1 << 20)),
                        "policy.gather=" + pick(List.of("per-bucket", "per-bucket", "whole-model")),
                        "policy.weight_guard=" + pick(List.of("wait", "snapshot")),
                        "policy.staging=" + pick(List.of("none", "none", "host", "offloaded")),
                        "cluster.collectives.library=" + pick(List.of("none", "nccl")),
                        "cluster.nics_per_gpu=" + pick(List.of(1, 2)),
                        "cluster.gpus_per_node=" + perNode,
                        "cluster.nodes=" + (trainer.ranks() + inference.ranks() + perNode - 1) / perNode);
    }

    private static String yaml(Ways ways, String dp) {
        return "{tp: %d, pp: %d, %s: %d, ep: %d, expert_tp: %d}"
                .formatted(ways.tp, ways.pp, dp, ways.dp, ways.ep, ways.expertTp);
    }

    /** By tensor, what one of a role's ranks holds. */
    Map<String, Slice> held(Ways ways, int rank) {
        Map<String, Slice> held = new TreeMap<>();
        if (ways.fsdp > 0) {
            held(new Ways(1, 1, 1, 1, 1, 0), 0).forEach((name, whole) -> {
                int chunk = (whole.bottom + ways.fsdp - 1) / ways.fsdp;
                held.put(name, clipped(rank % ways.fsdp, chunk, whole.bottom, whole.right));
            });
        } else {
            int stage = rank / (ways.tp * ways.dp);
            Slice words = clipped(rank % ways.tp, 192 / ways.tp, vocabulary, HIDDEN);
            if (stage == 0) {
                held.put("model.embed_tokens.weight", words);
            }
            if (stage == ways.pp - 1) {
                held.put(tied ? "model.embed_tokens.weight" : "lm_head.weight", words);
                held.put("model.norm.weight", new Slice(0, HIDDEN, 0, 1));
            }
            int[] counts = new int[ways.pp];
            Arrays.fill(counts, layers / ways.pp);
            IntStream.range(0, layers % ways.pp).forEach(leftover -> counts[ways.pp - 2 - leftover]++);
            int first = Arrays.stream(counts).limit(stage).sum();
            IntStream.range(first, first + counts[stage]).forEach(layer -> layer(ways, rank)
                    .forEach((name, slice) -> held.put("model.layers." + layer + "." + name, slice)));
        }
        held.values().removeIf(slice -> slice.elements() == 0);
        return held;
    }

    private Map<String, Slice> layer(Ways ways, int rank) {
        Map<String, Slice> held = new HashMap<>();
        int way = rank % ways.tp;
        Slice query = rows(way, HEADS * headSize / ways.tp, HIDDEN);
        Slice key = ways.tp <= kvHeads
                ? rows(way, kvHeads * headSize / ways.tp, HIDDEN)
                : rows(way / (ways.tp / kvHeads), headSize, HIDDEN);
        Map.of("q", query, "k", key, "v", key).forEach((letter, slice) -> {
            held.put("self_attn." + letter + "_proj.weight", slice);
            if (family.equals("qwen2")) {
                held.put("self_attn." + letter + "_proj.bias", new Slice(slice.top, slice.bottom, 0, 1));
            }
            if (family.startsWith("qwen3") && !letter.equals("v")) {
                held.put("self_attn." + letter + "_norm.weight", rows(0, headSize, 1));
            }
        });
        held.put("self_attn.o_proj.weight", new Slice(0, HIDDEN, query.top, query.bottom));
        held.put("input_layernorm.weight", rows(0, HIDDEN, 1));
        held.put("post_attention_layernorm.weight", rows(0, HIDDEN, 1));
        if (!isMixture()) {
            mlp(held, "mlp.", way, ways.tp);
            return held;
        }
        String block = family.equals("mixtral") ? "block_sparse_moe." : "mlp.";
        held.put(block + "gate.weight", rows(0, EXPERTS, HIDDEN));
        int group = rank % (ways.tp * ways.dp) / ways.expertTp % ways.ep;
        IntStream.range(0, EXPERTS)
                .filter(expert -> expert * ways.ep / EXPERTS == group)
                .forEach(expert -> mlp(held, block + "experts." + expert + ".", rank % ways.expertTp, ways.expertTp));
        return held;
    }

    private void mlp(Map<String, Slice> held, String block, int way, int ways) {
        boolean mixtral = family.equals("mixtral");
        Slice up = rows(way, WIDTH / ways, HIDDEN);
        held.put(block + (mixtral ? "w1" : "gate_proj") + ".weight", up);
        held.put(block + (mixtral ? "w3" : "up_proj") + ".weight", up);
        held.put(block + (mixtral ? "w2" : "down_proj") + ".weight", new Slice(0, HIDDEN, up.top, up.bottom));
    }

    private static Slice rows(int index, int count, int columns) {
        return clipped(index, count, Integer.MAX_VALUE, columns);
    }

    private static Slice clipped(int index, int count, int rows, int columns) {
        return new Slice(Math.min(rows, index * count), Math.min(rows, (index + 1) * count), 0, columns);
    }
}
