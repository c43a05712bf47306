package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Chooses the algorithm, protocol and channels. Of what the variables allow it takes the plugin's pick, or else the lowest {@link Estimate}. */
final class Tuner {
    /** NCCL leaves the switch alone with two GPUs. */
    private static final int FEWEST_SWITCHED_GPUS = 3;

    private final Call call;
    private final Settings settings;
    private final PlanBuilder plan;

    Tuner(Call call, PlanBuilder plan) {
        this.call = call;
        this.settings = call.settings();
        this.plan = plan;
    }

    /** Naming an algorithm or a protocol turns RCCL's direct all-gather off. */
    boolean gathersDirectly() {
        return call.operation() == Operation.ALL_GATHER
                && call.bytes() <= call.library().mostGatheredDirectly(call.cluster())
                && settings.find(CollectiveKeys.ALGO).isEmpty()
                && settings.find(CollectiveKeys.PROTO).isEmpty();
    }

    Choice choose() {
        List<Protocol> protocols = protocols();
        Estimate estimate = new Estimate(call);
        TunerPlugin plugin = settings.get(CollectiveKeys.TUNER_PLUGIN);
        return algorithms().stream()
                .flatMap(algorithm -> protocols.stream()
                        .filter(protocol -> !algorithm.usesSwitch() || protocol == Protocol.SIMPLE)
                        .map(protocol -> new Choice(algorithm, protocol, channels(algorithm, protocol))))
                .min(Comparator.comparing((Choice choice) -> !plugin.picks(call, choice))
                        .thenComparingDouble(estimate::micros))
                .orElseThrow(() -> settings.error(
                        CollectiveKeys.PROTO,
                        "NVLS and NVLSTree run only under Simple; allow it, or another algorithm"));
    }

    /** Simple comes first, so that it wins a tie. */
    private List<Protocol> protocols() {
        Optional<Filter> filter = settings.find(CollectiveKeys.PROTO);
        List<Protocol> allowed = Stream.of(Protocol.SIMPLE, Protocol.LL128, Protocol.LL)
                .filter(protocol -> filter.isEmpty() || filter.get().allows(call.operation(), protocol))
                .toList();
        if (allowed.isEmpty()) {
            throw settings.error(CollectiveKeys.PROTO, "it leaves no protocol; allow LL, LL128 or Simple");
        }
        return allowed;
    }

    private List<Algorithm> algorithms() {
        Optional<Filter> filter = settings.find(CollectiveKeys.ALGO);
        List<Algorithm> asked = Arrays.stream(Algorithm.values())
                .filter(algorithm -> filter.isEmpty() || filter.get().allows(call.operation(), algorithm))
                .toList();
        if (asked.isEmpty()) {
            throw settings.error(
                    CollectiveKeys.ALGO, "it leaves no algorithm that is modelled; allow Ring, Tree, NVLS or NVLSTree");
        }
        List<Algorithm> serving = asked.stream()
                .filter(algorithm -> algorithm.serves(call.operation()))
                .toList();
        if (serving.isEmpty()) {
            plan.note("NCCL_ALGO names no algorithm for " + call.operation() + ", so it falls back to Ring.");
            return List.of(Algorithm.RING);
        }
        List<Algorithm> usable = serving.stream()
                .filter(algorithm -> obstacle(algorithm).isEmpty())
                .toList();
        if (usable.isEmpty()) {
            Algorithm first = serving.get(0);
            throw settings.error(
                    CollectiveKeys.ALGO, first + " " + obstacle(first).orElseThrow());
        }
        return usable;
    }

    /** Why the algorithm cannot run here, and the mend. */
    private Optional<String> obstacle(Algorithm algorithm) {
        if (!algorithm.usesSwitch()) {
            return Optional.empty();
        }
        Interconnect links = call.cluster().interconnect();
        if (links.kind() != Interconnect.Kind.NVSWITCH || !links.inSwitchReduction()) {
            return Optional.of("needs a switch that can reduce, which this cluster lacks; use Ring or Tree");
        }
        if (settings.get(CollectiveKeys.NVLS_ENABLE) == 0) {
            return Optional.of("is turned off by NCCL_NVLS_ENABLE; remove one of the two");
        }
        if (call.cluster().gpusPerNode() < FEWEST_SWITCHED_GPUS || settings.get(WorkloadKeys.MEMORY) != Memory.GPU) {
            return Optional.of("needs three or more GPUs a node, and buffers on them; use Ring or Tree");
        }
        if (call.spansNodes() != (algorithm == Algorithm.NVLS_TREE)) {
            return Optional.of(
                    call.spansNodes()
                            ? "works inside one node; use NVLSTree or Ring"
                            : "needs several nodes; use NVLS");
        }
        return Optional.empty();
    }

    private int channels(Algorithm algorithm, Protocol protocol) {
        int available =
                algorithm.usesSwitch() ? call.bounded(settings.get(CollectiveKeys.NVLS_CHANNELS)) : call.channels();
        long worthwhile = call.bytes() / call.library().leastPerChannel(algorithm, protocol, call.ranks());
        return (int) Math.max(1, Math.min(available, worthwhile));
    }
}
