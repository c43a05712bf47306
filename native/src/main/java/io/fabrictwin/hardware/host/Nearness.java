package io.fabrictwin.hardware.host;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Shares out a host's ports among its GPUs. Every rank of a host works out the same answer alone. */
public final class Nearness {
    private Nearness() {}

    /**
     * The ports of one GPU, nearest first. GPUs choose in turn, and a port is shared only once none is free.
     *
     * @param gpus may be empty, and ports then go in their order
     */
    public static List<RdmaPort> portsOf(
            int gpu, List<PciPlace> gpus, List<RdmaPort> ports, int portsPerGpu, int gpusPerPort) {
        Map<RdmaPort, Integer> users = new HashMap<>();
        List<RdmaPort> chosen = List.of();
        for (int first = 0; first <= gpu; first += gpusPerPort) {
            Optional<PciPlace> place = placeOf(first, gpus);
            chosen = ports.stream()
                    .sorted(Comparator.<RdmaPort>comparingInt(port -> users.getOrDefault(port, 0))
                            .thenComparingInt(port -> place.map(own -> own.distanceTo(port.place()))
                                    .orElse(0)))
                    .limit(portsPerGpu)
                    .toList();
            chosen.forEach(port -> users.merge(port, 1, Integer::sum));
        }
        return chosen;
    }

    public static Optional<PciPlace> placeOf(int gpu, List<PciPlace> gpus) {
        return gpus.isEmpty() ? Optional.empty() : Optional.of(gpus.get(gpu % gpus.size()));
    }
}
