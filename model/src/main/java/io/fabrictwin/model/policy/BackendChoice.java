package io.fabrictwin.model.policy;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.plan.Backend;
import java.util.List;

/**
 * Which backend carries the traffic, and why.
 *
 * @param reason a clause for the log
 */
public record BackendChoice(Backend backend, String reason) {
    public enum Rule {
        /** IB-CAST only when NCCL_NET spells it out. */
        LITERAL,
        /** IB-CAST whenever it carries ordinary traffic. */
        FOLLOW_DATA_PATH
    }

    public static final Key<Rule> RULE = Key.of(
            "policy.backend_rule",
            Types.choice(Rule.class),
            "follow-data-path",
            "Whether GIN picks its backend by the literal `NCCL_NET`, or as ordinary traffic does.");
    public static final Key<String> NET = Key.of(
            "env.NCCL_NET",
            Types.choice(
                    List.of("IB", "IB-CAST", "ROCM-IB", "Socket", "OFI", "Libfabric", "AWS Libfabric", "unset"),
                    name -> name),
            "unset",
            "`ROCM-IB` means `IB-CAST`. `OFI` and the two `Libfabric` names mean aws-ofi-nccl.");
    public static final Key<String> PLUGIN =
            Key.of("env.NCCL_NET_PLUGIN", Types.TEXT, "none", "Any value but `none` requests an external NET plugin.");
    public static final Key<List<Backend>> FAILING = Key.of(
            "cluster.failing_backends",
            Types.listOf(Types.choice(List.of(Backend.IB_CAST, Backend.GENERIC_IB, Backend.EFA), Backend::toString)),
            "[]",
            "Backends that cannot start here.");
    static final List<Key<?>> KEYS = List.of(RULE, NET, PLUGIN, FAILING);

    /** For GIN contexts. */
    public static BackendChoice gin(Settings settings, Nic nic) {
        return choose(settings, nic, nic.family() == Nic.Family.EFA ? Rule.FOLLOW_DATA_PATH : settings.get(RULE));
    }

    /** For ordinary NET channels. */
    public static BackendChoice net(Settings settings, Nic nic) {
        return choose(settings, nic, Rule.FOLLOW_DATA_PATH);
    }

    private static BackendChoice choose(Settings settings, Nic nic, Rule rule) {
        String net = settings.get(NET);
        Backend first = firstChoice(settings, nic, rule, net);
        List<Backend> failing = settings.get(FAILING);
        if (!failing.contains(first)) {
            return new BackendChoice(first, "NCCL_NET is " + net);
        }
        boolean generic =
                first == Backend.IB_CAST && rule == Rule.FOLLOW_DATA_PATH && !failing.contains(Backend.GENERIC_IB);
        return new BackendChoice(generic ? Backend.GENERIC_IB : Backend.SOCKET, first + " could not start");
    }

    private static Backend firstChoice(Settings settings, Nic nic, Rule rule, String net) {
        if (net.equals("Socket")) {
            return Backend.SOCKET;
        }
        boolean ofi = net.equals("OFI") || net.endsWith("Libfabric");
        boolean efa = nic.family() == Nic.Family.EFA;
        if (!net.equals("unset") && ofi != efa) {
            throw settings.error(
                    NET,
                    net + " cannot drive a NIC of family " + Types.word(nic.family())
                            + "; remove it, or use another profile");
        }
        if (efa) {
            return Backend.EFA;
        }
        if (rule == Rule.LITERAL) {
            return net.equals("IB-CAST") ? Backend.IB_CAST : Backend.GENERIC_IB;
        }
        boolean plugin = !settings.get(PLUGIN).equalsIgnoreCase("none");
        boolean cast = net.equals("unset") ? nic.family() == Nic.Family.IONIC : !net.equals("IB");
        return cast && !plugin ? Backend.IB_CAST : Backend.GENERIC_IB;
    }
}
