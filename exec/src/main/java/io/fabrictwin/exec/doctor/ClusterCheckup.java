package io.fabrictwin.exec.doctor;

import io.fabrictwin.exec.run.RunTransport;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankProcess;
import io.fabrictwin.hardware.bootstrap.RankTeam;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.GpuDrivers;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.hardware.rank.VerbsFacts;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** The first day's check of a cluster. It goes on after a failure, so that one job finds them all. */
public final class ClusterCheckup {
    private static final int MOST_HOSTS_NAMED = 5;

    private final RankGroup group;
    private final Consumer<String> say;
    /** The first process of each host, by its index. */
    private final SortedMap<Integer, RankProcess> firsts = new TreeMap<>();

    private final List<String> failed = new ArrayList<>();
    private List<HostReport> hosts = List.of();

    /** @param say hears each line as it is known */
    public ClusterCheckup(RankGroup group, Consumer<String> say) {
        this.group = group;
        this.say = say;
        Set<String> seen = new HashSet<>();
        group.members().stream()
                .filter(member -> seen.add(member.host()))
                .forEach(member -> firsts.put(member.index(), member));
    }

    /** @param wanted by default the NICs that rank 0's host has, or tcp where it has none */
    public void run(Optional<RunTransport> wanted) {
        hosts = askHosts(DoctorRank.askForReport(), HostReport::read);
        hosts.get(0).lines().forEach(say);
        say.accept("");
        compareHosts();
        NicTransport nic = wanted.flatMap(RunTransport::nic).orElseGet(ClusterCheckup::present);
        RunTransport transport = wanted.orElse(RunTransport.valueOf(nic.name()));
        if (check(transport.toString(), () -> requireReady(transport))) {
            checkFabric(nic);
        }
    }

    /** The subjects of the checks that failed. */
    public List<String> failed() {
        return failed;
    }

    public List<HostReport> hosts() {
        return hosts;
    }

    private static NicTransport present() {
        return Stream.of(NicTransport.EFA, NicTransport.VERBS)
                .filter(transport -> !transport.ports(Sysfs.HOST).isEmpty())
                .findFirst()
                .orElse(NicTransport.TCP);
    }

    private <T> List<T> askHosts(Request question, Function<Reply, T> reader) {
        try {
            return group.team(firsts).ask(rank -> question).values().stream()
                    .map(reader)
                    .toList();
        } catch (RankTeam.Lost e) {
            throw new HostException(String.valueOf(e.getMessage()), e);
        }
    }

    /** Hosts that differ may still work together, so this only warns. */
    private void compareHosts() {
        HostReport first = hosts.get(0);
        List<HostReport> odd = hosts.stream()
                .filter(host -> !host.setup().equals(first.setup()))
                .toList();
        say.accept("hosts: " + hosts.size()
                + (odd.isEmpty()
                        ? ", with the same versions and devices"
                        : ", of which " + odd.size() + " unlike " + first.host()
                                + "; make them alike, or leave them out of the job"));
        odd.stream()
                .limit(MOST_HOSTS_NAMED)
                .forEach(host -> say.accept("  " + host.host() + " has " + only(host, first) + " where " + first.host()
                        + " has " + only(first, host)));
    }

    private static String only(HostReport host, HostReport other) {
        List<String> own = host.setup().stream()
                .filter(fact -> !other.setup().contains(fact))
                .toList();
        return own.isEmpty() ? "nothing" : String.join(", ", own);
    }

    private String requireReady(RunTransport transport) {
        hosts.stream()
                .filter(host -> !host.ready().contains(transport))
                .findFirst()
                .ifPresent(host -> {
                    throw new HostException(
                            host.host() + " cannot run it; its own " + transport + " line in the file says why");
                });
        return "ready on every host";
    }

    private void checkFabric(NicTransport transport) {
        RailProbe probe = new RailProbe(group, transport, hosts.size());
        String from = " from each of " + Math.max(2, hosts.size()) + " ranks on " + hosts.size()
                + (hosts.size() == 1 ? " host" : " hosts");
        if (transport.isSoftware()) {
            check("rail 0 (" + transport + ")", () -> probe.along(0, Optional.empty()) + from);
            return;
        }
        IbVariables variables = IbVariables.NONE.orEnvironment();
        List<RdmaPort> ports = transport.requirePorts(Sysfs.HOST).stream()
                .filter(variables::allows)
                .toList();
        if (ports.isEmpty()) {
            throw new HostException(IbVariables.HCA + "=" + variables.hca() + " leaves no port; correct or unset it");
        }
        List<Integer> working = new ArrayList<>();
        for (int i = 0; i < ports.size(); i++) {
            int rail = i;
            String subject = "rail " + rail + " (" + ports.get(rail).name() + ")";
            if (check(subject, () -> probe.along(rail, Optional.empty()) + from)) {
                working.add(rail);
            } else {
                say.accept("  Check that port's cable, address and route on every host, or leave it out with "
                        + IbVariables.HCA + ".");
            }
        }
        if (working.containsAll(List.of(0, 1))) {
            say.accept("across rails: " + acrossRails(probe));
        }
        checkGpuMemory(probe, working);
        checkRegions(transport);
        if (transport == NicTransport.VERBS && ports.get(0).isEthernet() && !variables.choosesQueue()) {
            say.accept("warning: " + IbVariables.DEFAULT_QUEUE_WARNING);
        }
    }

    /** A fabric with no such path is a design, not a fault. */
    private static String acrossRails(RailProbe probe) {
        try {
            probe.across();
            return "ok, from rail 0 to rail 1";
        } catch (HostException e) {
            return "no path from rail 0 to rail 1, so only plans that keep to their rails can run here."
                    + " Describe it with cluster.network.topology: rail-only, and give NCCL or RCCL NCCL_CROSS_NIC=0."
                    + " The probe ended so: " + e.getMessage();
        }
    }

    private void checkGpuMemory(RailProbe probe, List<Integer> working) {
        Optional<BackEnd> gpu = GpuDrivers.present();
        if (gpu.isEmpty() || working.isEmpty()) {
            say.accept("GPU memory: not tried, as there is no " + (gpu.isEmpty() ? "GPU driver" : "working rail"));
        } else if (!check("GPU memory", () -> probe.along(working.get(0), gpu) + " on rail " + working.get(0))) {
            say.accept("  It needs dma-buf (Linux 5.12 or later) or the GPU's peer-memory module, and PCIe ACS off."
                    + " Until then, run with --set workload.memory=host.");
        }
    }

    private void checkRegions(NicTransport transport) {
        try {
            // An EFA host need not have the verbs back end, through which they are tried.
            BackEnd.VERBS.load();
        } catch (HostException e) {
            say.accept("regions: not tried: " + e.getMessage());
            return;
        }
        check("regions", () -> {
            VerbsFacts.Regions least = askHosts(DoctorRank.askForRegions(transport), VerbsFacts.Regions::read).stream()
                    .min(Comparator.comparingLong(VerbsFacts.Regions::largest))
                    .orElseThrow();
            String found = (least.largest() == least.tried() ? "at least " : "up to ") + Size.format(least.largest())
                    + " each";
            if (least.largest() < Math.min(least.used(), least.tried())) {
                throw new HostException("host memory registers only " + found + ", where `run` needs "
                        + Size.format(least.used()) + "; raise `ulimit -l`, and give sbatch --propagate=NONE");
            }
            return found
                    + (transport == NicTransport.VERBS
                            ? "; `run` registers pieces of " + Size.format(least.used())
                            : "");
        });
    }

    private boolean check(String subject, Supplier<String> test) {
        try {
            say.accept(subject + ": ok, " + test.get());
            return true;
        } catch (HostException e) {
            say.accept(subject + ": failed: " + e.getMessage());
            failed.add(subject);
            return false;
        }
    }
}
