package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.Nearness;
import io.fabrictwin.hardware.host.PciPlace;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.program.DeviceTraits;
import io.fabrictwin.model.hardware.Nic;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * All that a rank needs to open its devices.
 *
 * @param oneHost whether every rank is on this host, so that tcp keeps to loopback
 * @param place among the host's ranks
 * @param gpu the back end of the rank's kernels or GPU buffers; empty if it has neither
 * @param gpuMemory whether any buffer is on that GPU
 */
public record DeviceSettings(
        NicTransport transport,
        DeviceTraits traits,
        boolean oneHost,
        int place,
        int ranksOnHost,
        Optional<BackEnd> gpu,
        boolean gpuMemory,
        NicRequirements nics) {
    static DeviceSettings read(Reply in) {
        return new DeviceSettings(
                NicTransport.values()[in.integer()],
                new DeviceTraits(in.flag(), in.flag(), in.flag(), in.flag()),
                in.flag(),
                in.integer(),
                in.integer(),
                in.list(item -> BackEnd.values()[item.integer()]).stream().findFirst(),
                in.flag(),
                NicRequirements.read(in));
    }

    Request write(Request out) {
        out.word(transport.ordinal())
                .flag(traits.manyNics())
                .flag(traits.defers())
                .flag(traits.ordered())
                .flag(traits.atomics());
        out.flag(oneHost)
                .word(place)
                .word(ranksOnHost)
                .list(gpu.stream().toList(), backEnd -> out.word(backEnd.ordinal()))
                .flag(gpuMemory);
        return nics.write(out);
    }

    /** For twin::Memory. */
    void writeMemory(Request out, Sysfs host) {
        out.text(gpu.map(backEnd -> backEnd.load().file().toString()).orElse(""));
        out.text(gpu.flatMap(backEnd -> Nearness.placeOf(nics.gpu(), host.gpus()))
                        .map(PciPlace::address)
                        .orElse(""))
                .word(nics.gpu());
    }

    /** For twin::open_device. */
    void writeDevice(Request out, List<RdmaPort> ports) {
        if (transport == NicTransport.VERBS) {
            out.list(ports, port -> {
                nics.check(port, VerbsFacts.of(port));
                out.text(port.device())
                        .word(port.number())
                        .word(nics.variables().gidIndexOf(port))
                        .word(nics.variables().trafficClass())
                        .word(nics.variables().serviceLevel())
                        .word(nics.variables().ackTimeout())
                        .word(nics.variables().retries());
                out.word(port.family() == Nic.Family.IONIC ? nics.pipelines() : 1);
            });
            return;
        }
        writeProvider(out, transport, List.of(transport), oneHost)
                .flag(traits.defers())
                .flag(traits.ordered())
                .text(gpu.filter(backEnd -> gpuMemory).map(BackEnd::toString).orElse(""));
        out.list(
                transport.isSoftware()
                        ? Collections.nCopies(traits.manyNics() ? nics.perGpu() : 1, "")
                        : ports.stream().map(port -> port.device() + "-rdm").toList(),
                out::text);
    }

    /** The start of twin::ProviderChoice. */
    private static Request writeProvider(
            Request out, NicTransport transport, List<NicTransport> wanted, boolean loopback) {
        out.text(transport.toString())
                .text(wanted.stream().map(NicTransport::toString).collect(Collectors.joining(",")));
        return out.text(transport == NicTransport.TCP && loopback ? "127.0.0.1" : "");
    }

    /**
     * libfabric's version and its name for the transport's provider.
     *
     * @throws HostException with the mend, if it has none that suits
     */
    public static String provider(NicTransport transport) {
        Request choice = writeProvider(
                new Request(), transport, List.of(NicTransport.EFA, NicTransport.TCP, NicTransport.SHM), true);
        choice.flag(transport.traits().defers())
                .flag(transport.traits().ordered())
                .text("");
        return BackEnd.LIBFABRIC.load().call("fabric_probe", choice).text();
    }
}
