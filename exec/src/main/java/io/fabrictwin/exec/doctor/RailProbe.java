package io.fabrictwin.exec.doctor;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.nic.DeviceRequirements;
import io.fabrictwin.hardware.nic.NicEngine;
import io.fabrictwin.hardware.nic.Procedure;
import io.fabrictwin.hardware.rank.NicRequirements;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Numbers;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;

/** Sends checked puts between the hosts of a group. Each method throws a {@link HostException} if they do not arrive. */
record RailProbe(RankGroup group, NicTransport transport, int hosts) {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);
    /** Gives up on a path in about 4 s. NCCL's own retries would outlast the timeout. */
    private static final IbVariables IMPATIENT =
            new IbVariables(Map.of(IbVariables.TIMEOUT, "17", IbVariables.RETRY_CNT, "7"));

    private static final String ROUND_THE_HOSTS = """
            cluster: {profile: ideal}
            workload: {kind: gin-put, contexts: 2, bytes: 16MiB, rounds: 10}
            policy: {poster: executor}
            """;
    private static final String ACROSS_RAILS = """
            cluster: {profile: ideal, nodes: 2, gpus_per_node: 2}
            policy: {poster: executor}
            workload:
              kind: program
              buffers: {source: 4KiB, target: 4KiB}
              lanes:
                - {rank: 0, ops: [{put: {to: 3, from: source, into: target, signal: arrived}}]}
                - {rank: 3, ops: [{wait: {signal: arrived}}, {read: target}]}
            """;

    /** Gives the rate from each host, in a user's words. */
    String along(int rail, Optional<BackEnd> gpu) {
        Study study = Study.parse(ROUND_THE_HOSTS, Path.of("doctor")).with("cluster.nodes=" + Math.max(2, hosts));
        return Numbers.fixed(run(study, gpu, rail).rows().get(0).get(Columns.GB_PER_S), 1) + " GB/s";
    }

    /** From the first host's first rail to the second host's second. */
    void across() {
        run(Study.parse(ACROSS_RAILS, Path.of("doctor")), Optional.empty(), NicRequirements.RAIL_OF_GPU);
    }

    private Outcome run(Study study, Optional<BackEnd> gpu, int rail) {
        Outcome outcome = new NicEngine(
                        group, new Procedure(transport, 1, TIMEOUT), new DeviceRequirements(gpu, IMPATIENT, rail))
                .evaluate(study.points().get(0).plan());
        if (outcome.status() != Status.OK) {
            throw new HostException(outcome.findings().get(0).summary());
        }
        return outcome;
    }
}
