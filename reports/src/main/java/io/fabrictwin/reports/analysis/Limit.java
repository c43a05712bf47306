package io.fabrictwin.reports.analysis;

import io.fabrictwin.reports.text.Words;
import java.util.Map;
import java.util.Optional;

/** What the simulator's names for the causes on a critical path mean. */
public final class Limit {
    private static final Map<String, String> MEANINGS = Map.ofEntries(
            Map.entry(
                    "latency", "fixed delays, such as launches, the library's overheads, flights and acknowledgements"),
            Map.entry("compute", "kernels that compute"),
            Map.entry("straggler", "the pauses of the straggling rank"),
            Map.entry("posting", "writing descriptors or WQEs, and ringing doorbells"),
            Map.entry("proxy", "the CPU proxy thread"),
            Map.entry("channel", "the rate at which one channel, a GPU thread block, can move bytes; no link is full"),
            Map.entry("socket", "the rate of one TCP socket"),
            Map.entry("gpu-memory", "the bandwidth of a GPU's memory"),
            Map.entry("host-memory", "the bandwidth of a host's memory"),
            Map.entry("xgmi", "an xGMI link between two GPUs"),
            Map.entry("nvlink", "a GPU's NVLinks"),
            Map.entry("pcie", "the PCIe link of a GPU or a NIC"),
            Map.entry("pipeline", "one of a NIC's DMA pipelines, with its cost for each WQE"),
            Map.entry("uplink", "a link between switches"),
            Map.entry("port", "the line rate of a NIC's port"));

    private Limit() {}

    public static Optional<String> meaning(String cause) {
        return Optional.ofNullable(MEANINGS.get(cause));
    }

    /** Explains the bottleneck of one reading. */
    public static Optional<String> sentence(Reading reading, Results results) {
        Double share = reading.criticalPath().get(reading.bottleneck());
        return share == null
                ? Optional.empty()
                : meaning(reading.bottleneck())
                        .map(meaning -> Words.capitalised(Words.join(
                                        " ", "for", results.subject(reading.series()) + results.where(reading.at())))
                                + ", " + Words.percent(100 * share) + " of the critical path is " + reading.bottleneck()
                                + ": " + meaning + ".");
    }
}
