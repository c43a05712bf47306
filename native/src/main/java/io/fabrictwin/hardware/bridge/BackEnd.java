package io.fabrictwin.hardware.bridge;

import java.util.Locale;

/** The native libraries. Each is built only where its compiler and headers are, and loaded only when asked for. */
public enum BackEnd {
    LIBFABRIC,
    VERBS,
    CUDA,
    HIP;

    /** @throws HostException with the command that installs what is missing */
    public NativeLibrary load() {
        return NativeLibrary.at(NativeBuild.require(toString()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
