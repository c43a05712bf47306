package io.fabrictwin.model.workload.moe;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Dtype;
import java.util.List;

/** The keys of {@code workload.kind: moe}. */
public final class MoeKeys {
    public enum MoeOp {
        DISPATCH,
        COMBINE,
        LAYER
    }

    /** How many copies of a token cross the network. */
    public enum MoeProtocol {
        PER_EXPERT,
        PER_RANK,
        PER_NODE,
        ALL_TO_ALL
    }

    /** How a receiver learns that tokens have landed. */
    public enum Signalling {
        AFTER_DATA,
        WITH_DATA
    }

    public static final Key<MoeOp> OP =
            Key.of("workload.op", Types.choice(MoeOp.class), "dispatch", "`layer` is a dispatch and then a combine.");
    public static final Key<Integer> TOKENS = Key.of(
            "workload.tokens",
            Types.integer(1, 1 << 20),
            "Tokens on each rank. By default 128, or what `workload.routing` implies.");
    public static final Key<Integer> HIDDEN_SIZE = Key.of(
            "workload.hidden_size",
            Types.integer(1, 1 << 20),
            "Elements in a token. By default the model's, or 7,168.");
    public static final Key<Integer> EXPERTS = Key.of(
            "workload.experts",
            Types.integer(1, 1 << 14),
            "Routed experts, dealt to the ranks in order. By default the model's, or 256.");
    public static final Key<Integer> TOP_K =
            Key.of("workload.top_k", Types.integer(1, 64), "Experts for each token. By default the model's, or 8.");
    public static final Key<Dtype> DTYPE = Key.of(
            "workload.dtype",
            Types.choice(Dtype.class),
            "fp8",
            "The dispatched tokens' type. FP8 has a scale for every 128 elements, and returns as bf16.");
    public static final Key<Integer> NODE_LIMIT = Key.of(
            "workload.node_limit",
            Types.integer(0, Limits.RANKS),
            "0",
            "The most nodes or NVLink domains that one token goes to; 0 means no limit.");
    public static final Key<Double> SKEW = Key.of(
            "workload.skew", Types.number(0, 4), "0", "The i-th most popular expert is drawn with weight 1 / i^skew.");
    public static final Key<String> ROUTING =
            Key.of("workload.routing", Types.PATH, "A table of the tokens that each rank sends to each expert.");
    public static final Key<MoeProtocol> PROTOCOL = Key.of(
            "policy.moe_protocol", Types.choice(MoeProtocol.class), "per-node", "How tokens reach their experts.");
    static final Key<Signalling> SIGNALLING = Key.of(
            "policy.moe_signal",
            Types.choice(Signalling.class),
            "Whether a separate signal follows the tokens, or each put carries one. By default only `per-expert` takes `after-data`.");
    static final Key<Integer> CONTEXTS = Key.of(
            "workload.contexts",
            Types.integer(1, 128),
            "8",
            "Channels, each with a GIN context and a block that posts.");
    static final Key<Integer> PUT_TOKENS = Key.of(
            "workload.put_tokens",
            Types.integer(1, 1 << 20),
            "The most tokens in one put. By default 1, and 32 under `per-node`.");
    static final Key<Integer> LEAST_PUTS = Key.of(
            "workload.least_puts",
            Types.integer(1, 1024),
            "Under `per-node`, a channel's fewest puts to a node, so that forwarding overlaps sending. By default 16 in dispatch and 4 in combine.");
    static final Key<Integer> RING_TOKENS = Key.of(
            "workload.ring_tokens",
            Types.integer(1, 1 << 20),
            "128",
            "Under `per-node`, the tokens that a channel may have in flight to one node.");
    static final Key<Integer> DOORBELL_BATCH = Key.of(
            "workload.doorbell_batch",
            Types.integer(1, 1 << 20),
            "4",
            "Under `per-expert` and `per-rank`, the GPU's puts for each doorbell.");
    static final Key<Long> EXPERT_COST =
            Key.of("workload.expert_cost", Types.TIME, "0", "In a `layer`, an expert's time for each token.");

    static final Key<Long> LOCAL_COST = cost("local", "inside one node");
    static final Key<Long> DIRECT_COST = cost("direct", "under `per-expert` or `per-rank`");
    static final Key<Long> FORWARDED_COST = cost("forwarded", "under `per-node`");

    public static final List<Key<?>> PROTOCOL_KEYS = List.of(
            NODE_LIMIT,
            SKEW,
            PROTOCOL,
            SIGNALLING,
            CONTEXTS,
            PUT_TOKENS,
            LEAST_PUTS,
            RING_TOKENS,
            DOORBELL_BATCH,
            LOCAL_COST,
            DIRECT_COST,
            FORWARDED_COST);

    static final List<Key<?>> OWN = List.of(OP, TOKENS, HIDDEN_SIZE, EXPERTS, TOP_K, DTYPE, ROUTING, EXPERT_COST);

    private MoeKeys() {}

    private static Key<Long> cost(String name, String when) {
        return Key.of(
                "cluster.moe." + name + "_cost", Types.TIME, "0", "Fixed cost of a dispatch or combine " + when + ".");
    }
}
