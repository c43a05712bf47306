package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.host.Nearness;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.units.Numbers;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * The NICs that the plan gives one rank, and what its profile says of them.
 *
 * @param gpu the rank's GPU on its host
 * @param onHost how many NICs the host's ranks need between them
 * @param binds whether a policy chose the pipeline of any queue pair
 * @param rail to try that one of the host's ports, whatever it is; otherwise {@link #NEAREST}
 */
public record NicRequirements(
        int gpu,
        int perGpu,
        int gpusPerNic,
        int onHost,
        Nic.Family family,
        long portRate,
        int pipelines,
        long mtu,
        boolean binds,
        int rail,
        IbVariables variables) {
    public static final int NEAREST = -1;
    /** As a rail: the one whose number is the GPU's. */
    public static final int RAIL_OF_GPU = -2;

    private static final double RATE_TOLERANCE = 0.01;

    static NicRequirements read(Reply in) {
        return new NicRequirements(
                in.integer(),
                in.integer(),
                in.integer(),
                in.integer(),
                Nic.Family.values()[in.integer()],
                in.word(),
                in.integer(),
                in.word(),
                in.flag(),
                in.integer(),
                IbVariables.from(name -> Optional.of(in.text())).orEnvironment());
    }

    Request write(Request out) {
        out.word(gpu)
                .word(perGpu)
                .word(gpusPerNic)
                .word(onHost)
                .word(family.ordinal())
                .word(portRate)
                .word(pipelines)
                .word(mtu);
        out.flag(binds).word(rail);
        IbVariables.NAMES.forEach(name -> out.text(variables.values().getOrDefault(name, "")));
        return out;
    }

    /** @throws HostException if the host contradicts the profile */
    List<RdmaPort> choose(NicTransport transport, Sysfs host) {
        List<RdmaPort> active = transport.requirePorts(host);
        List<RdmaPort> allowed = active.stream().filter(variables::allows).toList();
        if (allowed.isEmpty()) {
            throw new HostException(IbVariables.HCA + "=" + variables.hca() + " leaves none of " + names(active)
                    + "; correct or unset it");
        }
        if (rail != NEAREST) {
            int index = rail == RAIL_OF_GPU ? gpu : rail;
            if (index >= allowed.size()) {
                throw new HostException("only " + names(allowed) + " are active, so there is no rail " + index);
            }
            return Collections.nCopies(perGpu, allowed.get(index));
        }
        // This also leaves out a host's front-end NICs.
        List<RdmaPort> kin = allowed.stream()
                .filter(port -> family == Nic.Family.GENERIC || port.family() == family)
                .toList();
        if (kin.isEmpty()) {
            throw contradiction(
                    allowed.get(0),
                    Nic.FAMILY,
                    Types.word(family),
                    Types.word(allowed.get(0).family()));
        }
        List<RdmaPort> alike = kin.stream().filter(this::hasProfilesRate).toList();
        if (alike.size() < Math.min(onHost, kin.size())) {
            RdmaPort odd = kin.stream()
                    .filter(port -> !hasProfilesRate(port))
                    .findFirst()
                    .orElseThrow();
            throw contradiction(
                    odd,
                    Nic.PORT_RATE,
                    gigabits((double) portRate),
                    gigabits(odd.rate().orElseThrow()));
        }
        if (alike.size() < onHost) {
            throw new HostException("the study needs " + onHost + " NICs on this host, which has only " + names(alike)
                    + "; lower cluster.gpus_per_node or cluster.nics_per_gpu, or use this host's profile");
        }
        return Nearness.portsOf(gpu, host.gpus(), alike, perGpu, gpusPerNic);
    }

    /** What only libibverbs can tell. */
    void check(RdmaPort port, VerbsFacts facts) {
        boolean ionic = port.family() == Nic.Family.IONIC;
        if (ionic && binds && !facts.ionicProblem().isEmpty()) {
            throw new HostException("this arm binds queue pairs to " + port.device()
                    + "'s pipelines, which needs libionic (" + facts.ionicProblem()
                    + "); without it the arm would falsely show no gain. " + VerbsFacts.INSTALL_IONIC);
        }
        if (rail != NEAREST || family == Nic.Family.SOFTWARE) {
            return;
        }
        if (facts.pipelines() > 0 && facts.pipelines() != pipelines) {
            throw contradiction(port, Nic.PIPELINES, pipelines, facts.pipelines());
        }
        if (facts.mtu() != mtu) {
            throw contradiction(port, Nic.MTU, mtu, facts.mtu());
        }
    }

    private boolean hasProfilesRate(RdmaPort port) {
        return family == Nic.Family.SOFTWARE
                || port.rate()
                        .map(rate -> Math.abs(rate / portRate - 1) <= RATE_TOLERANCE)
                        .orElse(true);
    }

    private static HostException contradiction(RdmaPort port, Key<?> key, Object expected, Object found) {
        return new HostException(
                port.name() + " contradicts the profile: " + key.name() + " is " + expected + " there, but " + found
                        + " here; mend the host, choose its profile, or add --set " + key.name() + "=" + found);
    }

    private static String gigabits(double rate) {
        return Numbers.plain(rate * Byte.SIZE / 1e9, 6) + "Gb/s";
    }

    private static String names(List<RdmaPort> ports) {
        return ports.stream().map(RdmaPort::name).collect(Collectors.joining(", "));
    }
}
