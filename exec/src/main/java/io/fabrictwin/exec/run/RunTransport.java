package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.nccl.CollectiveLibrary;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.config.Types;
import java.util.Optional;
import java.util.stream.Stream;

/** The values of {@code --transport}. */
public enum RunTransport {
    EFA,
    VERBS,
    TCP,
    SHM,
    HIP,
    CUDA,
    NCCL,
    RCCL;

    /** Empty unless our own code posts to a NIC. */
    public Optional<NicTransport> nic() {
        return Stream.of(NicTransport.values())
                .filter(nic -> nic.name().equals(name()))
                .findFirst();
    }

    /** Empty unless the real library makes the calls. */
    public Optional<CollectiveLibrary> library() {
        return Stream.of(CollectiveLibrary.values())
                .filter(library -> library.name().equals(name()))
                .findFirst();
    }

    /** Whether one process runs every rank. */
    public boolean isOneProcess() {
        return this == HIP || this == CUDA;
    }

    public BackEnd backEnd() {
        return nic().map(NicTransport::backEnd)
                .or(() -> library().map(CollectiveLibrary::backEnd))
                .orElseGet(() -> BackEnd.valueOf(name()));
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
