package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.config.Types;
import java.util.Optional;

/** The values of {@code --transport}. */
public enum RunTransport {
    EFA,
    VERBS,
    TCP,
    SHM,
    HIP,
    CUDA;

    /** Empty for the GPUs' own. */
    public Optional<NicTransport> nic() {
        return this == HIP || this == CUDA ? Optional.empty() : Optional.of(NicTransport.valueOf(name()));
    }

    public BackEnd backEnd() {
        return nic().map(NicTransport::backEnd).orElseGet(() -> BackEnd.valueOf(name()));
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
