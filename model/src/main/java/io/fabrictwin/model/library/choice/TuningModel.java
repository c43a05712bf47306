package io.fabrictwin.model.library.choice;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.library.topology.CommShape;
import io.fabrictwin.model.plan.CollectiveOp;
import java.util.Optional;

/**
 * A library's own rules for one communicator. Its estimates only rank the choices: the time in a result always comes
 * from the ops. The constants are read from the library's source, and none is fitted.
 */
interface TuningModel {
    /** Empty where the profile names no library. */
    static Optional<TuningModel> of(Settings settings, CommShape shape) {
        LibraryKind kind = settings.get(LibraryKeys.LIBRARY);
        if (kind == LibraryKind.NONE) {
            return Optional.empty();
        }
        boolean nccl = kind == LibraryKind.NCCL;
        NodeGraph node = NodeGraph.of(
                settings,
                shape,
                settings.find(Gpu.ARCHITECTURE).orElse(nccl ? Gpu.Architecture.HOPPER : Gpu.Architecture.GFX950));
        LibraryVersion version = settings.find(LibraryKeys.VERSION).orElse(new LibraryVersion(2, nccl ? 29 : 27, 0));
        return Optional.of(
                nccl
                        ? new NcclTuning(node, version)
                        : new RcclTuning(node, version, shape.cluster().nic().family() == Nic.Family.IONIC));
    }

    /** The estimate in microseconds, or infinity for a pair that the library would take only if told to. */
    double estimate(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol);

    /** Whether the library considers LL128 without being told to. */
    boolean trustsLl128();

    /** The protocol that replaces the estimate's pick, unless the user named protocols. */
    Optional<Protocol> protocolBySize(CollectiveOp op, long bytes);

    /** The algorithm by which the call bypasses rings and trees, unless the user named algorithms or protocols. */
    Optional<Algorithm> direct(CollectiveOp op, long bytes);

    /** The channels that the communicator sets up for an algorithm. */
    int channels(Algorithm algorithm);

    /** How many of the available channels the call is worth. */
    int worthwhile(CollectiveOp op, long bytes, Algorithm algorithm, Protocol protocol, int available);

    /** The least traffic that the library gives to one channel. */
    long cell();

    /** The steps that one channel of a ring takes. */
    static int steps(CollectiveOp op, int ranks) {
        return op == CollectiveOp.ALL_REDUCE ? 2 * (ranks - 1) : op.isRooted() ? ranks : ranks - 1;
    }

    /** The row of a table of corrections: one for each power of two from 64 bytes. */
    static int sizeClass(long bytes) {
        return 63 - Long.numberOfLeadingZeros(Math.max(1, bytes >> 6));
    }

    /** What each thread must have to move before another channel is used. */
    static long bytesPerThread(Algorithm algorithm, Protocol protocol, int ranks) {
        return switch (protocol) {
            case LL -> algorithm == Algorithm.RING ? 8L * ranks : 8;
            case LL128 -> 8;
            case SIMPLE -> 64;
        };
    }
}
