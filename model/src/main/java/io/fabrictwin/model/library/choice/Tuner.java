package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Chooses the algorithm, protocol and channels. Of what the variables allow it takes the plugin's pick, or else the lowest {@link Estimate}. */
public final class Tuner {
    /** NCCL leaves the switch alone with two GPUs. */
    private static final int FEWEST_SWITCHED_GPUS = 3;

    private final CallRequest request;
    private final Settings settings;
    private final Consumer<String> notes;

    public Tuner(CallRequest request, Consumer<String> notes) {
        this.request = request;
        this.settings = request.settings();
        this.notes = notes;
    }

    /** Naming an algorithm or a protocol turns RCCL's direct all-gather off. */
    private boolean gathersDirectly() {
        return request.operation() == CollectiveOp.ALL_GATHER
                && request.bytes() <= request.library().mostGatheredDirectly(request.shape())
                && settings.find(LibraryKeys.ALGO).isEmpty()
                && settings.find(LibraryKeys.PROTO).isEmpty();
    }

    /** The sends of {@link Algorithm#DIRECT} choose their own protocol and channels. */
    public Choice choose() {
        if (gathersDirectly()) {
            return new Choice(Algorithm.DIRECT, Protocol.SIMPLE, request.channels());
        }
        List<Protocol> protocols = protocols();
        Estimate estimate = new Estimate(request);
        TunerPlugin plugin = settings.get(LibraryKeys.TUNER_PLUGIN);
        return algorithms().stream()
                .flatMap(algorithm -> protocols.stream()
                        .filter(protocol -> !algorithm.usesSwitch() || protocol == Protocol.SIMPLE)
                        .map(protocol -> new Choice(algorithm, protocol, channels(algorithm, protocol))))
                .min(Comparator.comparing((Choice choice) -> !plugin.picks(request, choice))
                        .thenComparingDouble(estimate::micros))
                .orElseThrow(() -> settings.error(
                        LibraryKeys.PROTO, "NVLS and NVLSTree run only under Simple; allow it, or another algorithm"));
    }

    /** Simple comes first, so that it wins a tie. */
    private List<Protocol> protocols() {
        Optional<Filter> filter = settings.find(LibraryKeys.PROTO);
        List<Protocol> allowed = Stream.of(Protocol.SIMPLE, Protocol.LL128, Protocol.LL)
                .filter(protocol -> filter.isEmpty() || filter.get().allows(request.operation(), protocol))
                .toList();
        if (allowed.isEmpty()) {
            throw settings.error(LibraryKeys.PROTO, "it leaves no protocol; allow LL, LL128 or Simple");
        }
        return allowed;
    }

    private List<Algorithm> algorithms() {
        Optional<Filter> filter = settings.find(LibraryKeys.ALGO);
        List<Algorithm> asked = Stream.of(Algorithm.RING, Algorithm.TREE, Algorithm.NVLS, Algorithm.NVLS_TREE)
                .filter(algorithm -> filter.isEmpty() || filter.get().allows(request.operation(), algorithm))
                .toList();
        if (asked.isEmpty()) {
            throw settings.error(
                    LibraryKeys.ALGO, "it leaves no algorithm that is modelled; allow Ring, Tree, NVLS or NVLSTree");
        }
        List<Algorithm> serving = asked.stream()
                .filter(algorithm -> algorithm.serves(request.operation()))
                .toList();
        if (serving.isEmpty()) {
            notes.accept("NCCL_ALGO names no algorithm for " + request.operation() + ", so it falls back to Ring.");
            return List.of(Algorithm.RING);
        }
        List<Algorithm> usable = serving.stream()
                .filter(algorithm -> obstacle(algorithm).isEmpty())
                .toList();
        if (usable.isEmpty()) {
            Algorithm first = serving.get(0);
            throw settings.error(LibraryKeys.ALGO, first + " " + obstacle(first).orElseThrow());
        }
        return usable;
    }

    /** Why the algorithm cannot run here, and the mend. */
    private Optional<String> obstacle(Algorithm algorithm) {
        if (!algorithm.usesSwitch()) {
            return Optional.empty();
        }
        Interconnect links = request.cluster().interconnect();
        if (links.kind() != Interconnect.Kind.NVSWITCH || !links.inSwitchReduction()) {
            return Optional.of("needs a switch that can reduce, which this cluster lacks; use Ring or Tree");
        }
        if (settings.get(LibraryKeys.NVLS_ENABLE) == 0) {
            return Optional.of("is turned off by NCCL_NVLS_ENABLE; remove one of the two");
        }
        if (request.shape().gpusPerNode() < FEWEST_SWITCHED_GPUS || settings.get(WorkloadKeys.MEMORY) != Memory.GPU) {
            return Optional.of("needs three or more GPUs a node, and buffers on them; use Ring or Tree");
        }
        if (!request.shape().dense()) {
            return Optional.of("needs equally many consecutive GPUs in each node; use Ring or Tree");
        }
        if (request.spansNodes() != (algorithm == Algorithm.NVLS_TREE)) {
            return Optional.of(
                    request.spansNodes()
                            ? "works inside one node; use NVLSTree or Ring"
                            : "needs several nodes; use NVLS");
        }
        return Optional.empty();
    }

    private int channels(Algorithm algorithm, Protocol protocol) {
        int available =
                algorithm.usesSwitch() ? request.bounded(settings.get(LibraryKeys.NVLS_CHANNELS)) : request.channels();
        long worthwhile = request.bytes() / request.library().leastPerChannel(algorithm, protocol, request.ranks());
        return (int) Math.max(1, Math.min(available, worthwhile));
    }
}
