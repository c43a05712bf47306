package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.program.DeviceTraits;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Nic;
import java.util.List;

/** The ways to reach another rank through a NIC, or through software that stands in for one. */
public enum NicTransport {
    EFA(BackEnd.LIBFABRIC, new DeviceTraits(true, true, false, false)),
    VERBS(BackEnd.VERBS, new DeviceTraits(true, false, true, true)),
    TCP(BackEnd.LIBFABRIC, new DeviceTraits(false, false, true, false)),
    SHM(BackEnd.LIBFABRIC, new DeviceTraits(false, false, true, false));

    private final BackEnd backEnd;
    private final DeviceTraits traits;

    NicTransport(BackEnd backEnd, DeviceTraits traits) {
        this.backEnd = backEnd;
        this.traits = traits;
    }

    public BackEnd backEnd() {
        return backEnd;
    }

    public DeviceTraits traits() {
        return traits;
    }

    public boolean isSoftware() {
        return this == TCP || this == SHM;
    }

    /** The active ports that it can drive. */
    public List<RdmaPort> ports(Sysfs host) {
        return isSoftware()
                ? List.of()
                : host.ports().stream()
                        .filter(port -> port.isActive() && (port.family() == Nic.Family.EFA) == (this == EFA))
                        .toList();
    }

    /** @throws HostException if a hardware transport has none */
    public List<RdmaPort> requirePorts(Sysfs host) {
        List<RdmaPort> ports = ports(host);
        if (ports.isEmpty() && !isSoftware()) {
            throw new HostException(
                    "this host has no active " + (this == EFA ? "EFA device" : "RoCE or InfiniBand port")
                            + "; `twin doctor` lists what it has, and --transport tcp or shm needs none");
        }
        return ports;
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
