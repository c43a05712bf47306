package io.fabrictwin.exec.tuner;

import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.workload.collective.Collective;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * What one line of a tuner file chooses, in that file's words.
 *
 * @param channels 0 keeps the library's own count; -1 would mean one channel to NCCL's example plugin
 */
record Tuning(String algorithm, String protocol, long channels) {

    private static final Map<String, String> ALGORITHMS =
            Map.of("Ring", "ring", "Tree", "tree", "NVLS", "nvls", "NVLSTree", "nvls_tree", "PAT", "pat");

    /** For sizes that the library serves without asking its tuner, as RCCL does its direct all-gather. */
    static final Tuning UNASKED = new Tuning("ring", "simple", 0);

    /** With the library's own channels. Empty for an algorithm that a tuner file cannot name. */
    static Optional<Tuning> of(Row row) {
        return row.find(Collective.ALGORITHM)
                .map(ALGORITHMS::get)
                .map(name -> new Tuning(name, row.get(Collective.PROTOCOL).toLowerCase(Locale.ROOT), 0));
    }

    /** Every pair that a file can name, as the variables that force it. */
    static List<List<String>> everyPair() {
        return ALGORITHMS.keySet().stream()
                .sorted()
                .flatMap(algorithm -> Stream.of("Simple", "LL128", "LL")
                        .map(protocol -> List.of("env.NCCL_ALGO=" + algorithm, "env.NCCL_PROTO=" + protocol)))
                .toList();
    }

    Tuning on(long count) {
        return new Tuning(algorithm, protocol, count);
    }

    @Override
    public String toString() {
        return algorithm + "/" + protocol + (channels == 0 ? "" : " on " + channels + " channels");
    }
}
