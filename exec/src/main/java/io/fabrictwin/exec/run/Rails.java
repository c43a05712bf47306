package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankProcess;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.nic.DeviceRequirements;
import io.fabrictwin.hardware.nic.NicEngine;
import io.fabrictwin.hardware.nic.Procedure;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Numbers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** Sends checked puts round the hosts of a group, over one rail after another. */
public final class Rails {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    private static final String STUDY = """
            cluster: {profile: ideal}
            workload: {kind: gin-put, contexts: 2, bytes: 16MiB, rounds: 10}
            policy: {poster: executor}
            """;

    private Rails() {}

    /** The NICs that this host has, or tcp where it has none. */
    public static NicTransport transportOf(Sysfs host) {
        return Stream.of(NicTransport.EFA, NicTransport.VERBS)
                .filter(transport -> !transport.ports(host).isEmpty())
                .findFirst()
                .orElse(NicTransport.TCP);
    }

    /** Reports a line for each rail, and returns whether all of them work. */
    public static boolean tryAll(RankGroup group, NicTransport transport, Consumer<String> report) {
        long hosts = group.members().stream().map(RankProcess::host).distinct().count();
        Plan plan = Study.parse(STUDY, Path.of("doctor"))
                .with("cluster.nodes=" + Math.max(2, hosts))
                .points()
                .get(0)
                .plan();
        List<String> rails = transport.isSoftware()
                ? List.of(transport.toString())
                : transport.requirePorts(Sysfs.HOST).stream()
                        .filter(DeviceRequirements.NONE.variables().orEnvironment()::allows)
                        .map(RdmaPort::name)
                        .toList();
        boolean allWork = !rails.isEmpty();
        for (int rail = 0; rail < rails.size(); rail++) {
            String name = "rail " + rail + " (" + rails.get(rail) + "): ";
            try {
                Outcome outcome = new NicEngine(
                                group, new Procedure(transport, 1, TIMEOUT), DeviceRequirements.NONE.onRail(rail))
                        .evaluate(plan);
                if (outcome.status() != Status.OK) {
                    throw new HostException(outcome.findings().get(0).summary());
                }
                report.accept(name + "ok, "
                        + Numbers.fixed(outcome.rows().get(0).get(Columns.GB_PER_S), 1) + " GB/s from each of "
                        + plan.ranks() + " ranks on " + hosts + (hosts == 1 ? " host" : " hosts"));
            } catch (HostException e) {
                report.accept(name + "failed: " + e.getMessage());
                allWork = false;
            }
        }
        return allWork;
    }
}
