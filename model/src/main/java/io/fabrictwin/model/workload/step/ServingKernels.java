package io.fabrictwin.model.workload.step;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.custom.CustomCollective;
import io.fabrictwin.model.workload.moe.Moe;
import io.fabrictwin.model.workload.moe.MoeKeys;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The kernels that an inference engine uses in place of the library: a custom all-reduce for TP, and an MoE protocol for
 * EP. Each is a workload of its own, compiled here for one group on as much of the cluster as that takes, so all its
 * policies apply. The step's plan keeps the library's call, which the simulator then times by that other plan.
 */
final class ServingKernels {
    enum TpCollectives {
        LIBRARY,
        CUSTOM
    }

    private static final Key<TpCollectives> TP_COLLECTIVES = Key.of(
            "policy.tp_collectives",
            Types.choice(TpCollectives.class),
            "library",
            "Whether inference's all-reduces are the library's, or AITER's kernels.");

    private static final Workload CUSTOM = new CustomCollective();
    private static final Workload MOE = new Moe();

    /** The other workloads' policies and costs. Their sizes come from the step. */
    static final List<Key<?>> KEYS = Stream.concat(
                    Stream.<Key<?>>of(TP_COLLECTIVES),
                    Stream.of(CUSTOM, MOE)
                            .flatMap(workload -> workload.keys().stream())
                            .filter(ServingKernels::isShared))
            .distinct()
            .toList();

    /** Above this AITER hands a call to the library. */
    private static final long MOST_CUSTOM_BYTES = 64 * Size.MIB;

    private final Settings settings;
    private final PlanBuilder plan;
    private final ComputeTimes times;
    private final Map<LibraryCall, Plan> plans = new HashMap<>();

    ServingKernels(Settings settings, PlanBuilder plan, ComputeTimes times) {
        this.settings = settings;
        this.plan = plan;
        this.times = times;
    }

    private static boolean isShared(Key<?> key) {
        return !key.name().startsWith("workload.") && !Library.keys().contains(key);
    }

    Map<LibraryCall, Plan> plans() {
        return Map.copyOf(plans);
    }

    /** Whether the study names an MoE protocol. */
    boolean exchangesTokens() {
        ParallelLayout layout = times.shape().layout();
        boolean named = !times.shape().trains()
                && layout.ep() > 1
                && settings.find(MoeKeys.PROTOCOL)
                        .filter(each -> each != MoeKeys.MoeProtocol.ALL_TO_ALL)
                        .isPresent();
        if (named && layout.expertTp() > 1) {
            throw settings.error(
                    MoeKeys.PROTOCOL, "needs whole experts on each rank; set expert_tp to 1, or use all-to-all");
        }
        return named;
    }

    void useMoeProtocol(Call call, MoeKeys.MoeOp op) {
        long tokens =
                Sizes.ceilDiv(times.shape().tokens(), times.shape().layout().tp());
        replace(
                call,
                MOE,
                MoeKeys.PROTOCOL,
                Map.of("workload.op", Types.word(op), "workload.tokens", String.valueOf(tokens)));
    }

    void offerCustomAllReduce(Call call) {
        if (times.shape().trains() || settings.get(TP_COLLECTIVES) == TpCollectives.LIBRARY) {
            return;
        }
        if (call.spec().bytes() > MOST_CUSTOM_BYTES) {
            plan.note("All-reduces above " + Size.format(MOST_CUSTOM_BYTES)
                    + " stay with the library, as AITER leaves them.");
            return;
        }
        // A guard matters only between one call and the next.
        replace(
                call,
                CUSTOM,
                TP_COLLECTIVES,
                Map.of("workload.bytes", String.valueOf(call.spec().bytes()), "workload.rounds", "3"));
    }

    private void replace(Call call, Workload workload, Key<?> chosenBy, Map<String, String> sizes) {
        if (plans.containsKey(call.spec())) {
            return;
        }
        int ranks = call.spec().groups().size();
        int perNode = Math.min(ranks, plan.cluster().gpusPerNode());
        if (ranks % perNode != 0 || plan.cluster().gpusPerNode() % perNode != 0) {
            throw settings.error(
                    chosenBy,
                    "groups of " + ranks + " do not line up with the nodes; use another layout, or the library");
        }
        Map<String, String> own = new HashMap<>(sizes);
        own.put(Cluster.NODES.name(), String.valueOf(ranks / perNode));
        own.put(Cluster.GPUS_PER_NODE.name(), String.valueOf(perNode));
        own.put(
                Interconnect.NODES_PER_DOMAIN.name(),
                String.valueOf(
                        Math.min(ranks / perNode, plan.cluster().interconnect().nodesPerDomain())));
        Settings group = settings.with(own.entrySet().stream()
                .map(entry ->
                        Setting.stated(entry.getKey(), entry.getValue(), chosenBy.name() + " for a group of " + ranks))
                .toList());
        PlanBuilder builder = new PlanBuilder(group);
        builder.add("", workload, group);
        plans.put(call.spec(), builder.build());
        // What that plan read has mattered to this one.
        group.keysRead().stream()
                .filter(key -> !key.name().startsWith("workload."))
                .forEach(settings::find);
        plan.note("The simulator times the " + call.spec().communicator() + " group's "
                + call.spec().op() + " as the workload " + workload.kind()
                + " runs it. `check` and `run` see the library's call there; prove that workload on its own.");
    }
}
