package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Chooses the algorithm, protocol and channels. Of what the variables allow it takes the plugin's pick, or else the pair
 * that the library's {@link TuningModel} expects to be quickest.
 */
public final class Tuner {
    /** NCCL leaves the switch alone with two GPUs, unless it is told otherwise. */
    private static final int FEWEST_SWITCHED_GPUS = 3;

    private static final int ALIGNMENT = 16;

    private record Pairing(Algorithm algorithm, Protocol protocol) {}

    private final CallRequest request;
    private final Settings settings;
    private final Consumer<String> notes;
    private final CollectiveOp op;
    private final long bytes;

    public Tuner(CallRequest request, Consumer<String> notes) {
        this.request = request;
        this.settings = request.settings();
        this.notes = notes;
        op = request.operation();
        bytes = request.bytes();
    }

    /** The sends of {@link Algorithm#DIRECT} choose their own protocol and channels. */
    public Choice choose() {
        Optional<TuningModel> library = TuningModel.of(settings, request.shape());
        if (library.isEmpty()) {
            Pairing first = pairs().get(0);
            int available = first.algorithm.usesSwitch() ? switchChannels(16) : request.channels();
            return new Choice(
                    first.algorithm, first.protocol, (int) Math.max(1, Math.min(available, bytes / Float.BYTES)));
        }
        TuningModel model = library.get();
        boolean protocolNamed = settings.find(LibraryKeys.PROTO).isPresent();
        Optional<Choice> direct = direct();
        if (direct.isPresent()) {
            return direct.get();
        }
        TunerPlugin plugin = settings.get(LibraryKeys.TUNER_PLUGIN);
        Pairing best = pairs().stream()
                .filter(pair -> protocolNamed || pair.protocol != Protocol.LL128 || model.trustsLl128())
                .min(Comparator.comparing((Pairing pair) -> !plugin.picks(request, pair.algorithm, pair.protocol))
                        .thenComparingDouble(pair -> model.estimate(op, bytes, pair.algorithm, pair.protocol)))
                .orElseThrow();
        Protocol protocol = protocolNamed || best.algorithm.needsSimple()
                ? best.protocol
                : model.protocolBySize(op, bytes).orElse(best.protocol);
        int available =
                best.algorithm.usesSwitch() ? switchChannels(model.channels(best.algorithm)) : request.channels();
        int worthwhile = model.worthwhile(op, bytes, best.algorithm, protocol, available);
        return new Choice(best.algorithm, protocol, filled(worthwhile, protocol, model.cell()));
    }

    /** The choice, if the call bypasses rings and trees. Naming an algorithm or a protocol turns that off. */
    public Optional<Choice> direct() {
        return TuningModel.of(settings, request.shape())
                .flatMap(model -> model.direct(op, bytes))
                .filter(algorithm ->
                        algorithm == Algorithm.DIRECT || request.shape().dense())
                .filter(algorithm -> settings.find(LibraryKeys.ALGO).isEmpty()
                        && settings.find(LibraryKeys.PROTO).isEmpty())
                .map(algorithm -> new Choice(algorithm, Protocol.SIMPLE, request.channels()));
    }

    private int switchChannels(int byDefault) {
        return request.bounded(settings.find(LibraryKeys.NVLS_CHANNELS).orElse(byDefault));
    }

    /** The call's traffic is cut into cells and each channel takes equally many, which can leave the last ones with none. */
    private int filled(int channels, Protocol protocol, long cell) {
        long shares = op.isDivided() ? request.ranks() : 1;
        long weight = shares * (op == CollectiveOp.ALL_REDUCE ? 2 : 1) * (protocol == Protocol.LL ? 4 : 1);
        long cellBytes = Sizes.roundUp(Sizes.ceilDiv(cell, weight), ALIGNMENT);
        long cells = Math.max(1, Sizes.ceilDiv(bytes / shares, cellBytes));
        long trafficEach = Math.max(cell, bytes / shares * weight / channels);
        return (int) Math.min(channels, Sizes.ceilDiv(cells, Sizes.ceilDiv(trafficEach, cellBytes * weight)));
    }

    private List<Pairing> pairs() {
        List<Protocol> protocols = protocols();
        List<Pairing> pairs = algorithms().stream()
                .flatMap(algorithm -> protocols.stream()
                        .filter(protocol -> !algorithm.needsSimple() || protocol == Protocol.SIMPLE)
                        .map(protocol -> new Pairing(algorithm, protocol)))
                .toList();
        if (pairs.isEmpty()) {
            throw settings.error(
                    LibraryKeys.PROTO, "NVLS, NVLSTree and PAT run only under Simple; allow it, or another algorithm");
        }
        return pairs;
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
        List<Algorithm> asked = Stream.of(
                        Algorithm.RING, Algorithm.TREE, Algorithm.NVLS, Algorithm.NVLS_TREE, Algorithm.PAT)
                .filter(algorithm -> filter.isEmpty() || filter.get().allows(request.operation(), algorithm))
                .toList();
        if (asked.isEmpty()) {
            throw settings.error(
                    LibraryKeys.ALGO,
                    "it leaves no algorithm that is modelled; allow Ring, Tree, NVLS, NVLSTree or PAT");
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
        if (algorithm == Algorithm.PAT && request.shape().gpusPerNode() > 1) {
            return Optional.of("needs one GPU a node; use Ring");
        }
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
        int fewest = settings.find(LibraryKeys.ALGO).isPresent() ? 2 : FEWEST_SWITCHED_GPUS;
        if (request.shape().gpusPerNode() < fewest || settings.get(WorkloadKeys.MEMORY) != Memory.GPU) {
            return Optional.of("needs two or more GPUs a node, and buffers on them; use Ring or Tree");
        }
        if (op != CollectiveOp.ALL_REDUCE && request.shape().gpusPerNode() > Algorithm.MOST_HEADS) {
            return Optional.of("serves only all-reduce on more than " + Algorithm.MOST_HEADS + " GPUs; use Ring");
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
}
