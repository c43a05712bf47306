package io.fabrictwin.model.workload.program;

import io.fabrictwin.model.config.Node;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Whom an op is aimed at: a fixed rank, or one found from the rank that runs it. */
record Peer(Kind kind, int fixed, int ranks) {
    enum Kind {
        NEXT,
        PREV,
        OTHERS,
        SELF,
        FIXED
    }

    static Peer self(int ranks) {
        return new Peer(Kind.SELF, 0, ranks);
    }

    static Peer read(Node node, String name, int ranks) {
        String text = node.scalar(name);
        return Stream.of(Kind.NEXT, Kind.PREV, Kind.OTHERS, Kind.SELF)
                .filter(kind -> kind.name().equalsIgnoreCase(text))
                .findFirst()
                .map(kind -> new Peer(kind, 0, ranks))
                .orElseGet(() -> new Peer(Kind.FIXED, rank(node, name, ranks, "next, prev, others or self"), ranks));
    }

    /** @param words what else may stand here, for the error */
    static int rank(Node node, String name, int ranks, String words) {
        String text = node.scalar(name);
        if (!text.matches("-?\\d+")) {
            throw node.origin().error(name + ": '" + text + "' is not a rank; write a number, or " + words);
        }
        if (!text.matches("\\d{1,9}") || Integer.parseInt(text) >= ranks) {
            throw node.origin()
                    .error(name + ": there is no rank " + text + "; pick one from 0 to " + (ranks - 1)
                            + ", or raise cluster.nodes or cluster.gpus_per_node");
        }
        return Integer.parseInt(text);
    }

    /** How often the op is repeated. */
    int count() {
        return kind == Kind.OTHERS ? ranks - 1 : 1;
    }

    int of(int rank, long index) {
        return switch (kind) {
            case NEXT -> (rank + 1) % ranks;
            case PREV -> (rank + ranks - 1) % ranks;
            case OTHERS -> (int) (index < rank ? index : index + 1);
            case SELF -> rank;
            case FIXED -> fixed;
        };
    }

    /** The lowest and the highest rank that {@code rank} aims at. */
    IntStream extremes(int rank) {
        return count() == 0 ? IntStream.empty() : IntStream.of(of(rank, 0), of(rank, count() - 1L));
    }
}
