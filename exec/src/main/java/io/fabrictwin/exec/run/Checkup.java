package io.fabrictwin.exec.run;

import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.gpu.GpuEngine;
import io.fabrictwin.hardware.host.GpuDrivers;
import io.fabrictwin.hardware.host.HostSoftware;
import io.fabrictwin.hardware.host.PciPlace;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Resources;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.rank.DeviceSettings;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.hardware.rank.VerbsFacts;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.result.Run;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Size;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.Collectors;

/** What this host can run, a line for each thing, with the mend for whatever is missing. */
public final class Checkup {
    private final List<List<String>> lines = new ArrayList<>();
    private final List<RunTransport> ready = new ArrayList<>();

    public Checkup(Sysfs host) {
        add(
                "host",
                Run.Host.current().name() + ", " + Resources.allowedCpus().cardinality() + " cores, "
                        + Size.format(Resources.freeBytes()) + " free, Java "
                        + Run.Host.current().java());
        add("libraries", NativeBuild.folder().toString());
        for (RunTransport transport : RunTransport.values()) {
            try {
                add(
                        transport.toString(),
                        "ready: "
                                + transport
                                        .nic()
                                        .map(nic -> describe(nic, host))
                                        .orElseGet(() -> describeGpus(transport)));
                ready.add(transport);
            } catch (HostException e) {
                add(transport.toString(), "no: " + e.getMessage());
            }
        }
        List<RdmaPort> ports = host.ports();
        HostSoftware.drivers(host).forEach(driver -> add("driver", driver));
        ports.forEach(port -> add("NIC", describe(port)));
        if (ports.isEmpty()) {
            add("NIC", "no RDMA device, and so no pipelines");
        }
        HostSoftware.libraries().forEach(library -> add("loaded", library));
        List<PciPlace> gpus = host.gpus();
        add(
                "GPUs",
                gpus.isEmpty()
                        ? "none on the PCI bus"
                        : gpus.stream().map(PciPlace::address).collect(Collectors.joining(", ")));
        add(
                "locked memory",
                Resources.lockableBytes()
                        .map(bytes -> Size.format(bytes)
                                + "; efa and verbs need `ulimit -l unlimited` (memlock in /etc/security/limits.conf)")
                        .orElse("unlimited"));
    }

    private void add(String subject, String text) {
        lines.add(List.of(subject, text));
    }

    private static String describe(NicTransport transport, Sysfs host) {
        transport.backEnd().load();
        int ports = transport.ports(host).size();
        if (ports == 0 && !transport.isSoftware()) {
            throw new HostException("built against " + (transport == NicTransport.EFA ? "libfabric" : "libibverbs")
                    + ", but no such device is active");
        }
        if (transport == NicTransport.VERBS) {
            return "libibverbs, " + ports + " active ports";
        }
        return DeviceSettings.provider(transport);
    }

    /** Without a driver the kernels are not built, which would take a minute. */
    private static String describeGpus(RunTransport transport) {
        BackEnd backEnd = transport.backEnd();
        if (!GpuDrivers.has(backEnd)) {
            throw new HostException(
                    backEnd == BackEnd.HIP
                            ? "no AMD GPU; with one, it needs ROCm (sudo apt install hipcc)"
                            : "no NVIDIA GPU; with one, it needs the CUDA toolkit (sudo apt install nvidia-cuda-toolkit)");
        }
        return transport
                .library()
                .map(library -> library.name() + " " + library.version())
                .orElseGet(() -> String.join("; ", GpuEngine.devices(backEnd)));
    }

    private static String describe(RdmaPort port) {
        StringJoiner text =
                new StringJoiner(", ").add(port.name()).add(port.driver()).add(port.isActive() ? "active" : "down");
        port.rate().map(Rate::format).ifPresent(text::add);
        if (!port.place().numaNode().isEmpty()) {
            text.add("at " + port.place().address() + " on NUMA node "
                    + port.place().numaNode());
        }
        if (port.family() == Nic.Family.EFA) {
            return text.toString();
        }
        text.add(port.gidIndex().map(index -> "GID " + index).orElse("no routable RoCE v2 GID"));
        try {
            VerbsFacts facts = VerbsFacts.of(port);
            text.add("MTU " + facts.mtu());
            if (port.family() == Nic.Family.IONIC) {
                text.add(
                        facts.ionicProblem().isEmpty()
                                ? facts.pipelines() + " pipelines"
                                        + (facts.rcclOptions()
                                                ? ""
                                                : ", without RCCL's queue-pair options (they need AMD's libionic)")
                                : "pipelines cannot be bound (" + facts.ionicProblem() + "). "
                                        + VerbsFacts.INSTALL_IONIC);
            }
        } catch (HostException e) {
            text.add(e.getMessage());
        }
        return text.toString();
    }

    public List<String> lines() {
        return ResultTable.align(lines, column -> false);
    }

    public boolean canRun(RunTransport transport) {
        return ready.contains(transport);
    }
}
