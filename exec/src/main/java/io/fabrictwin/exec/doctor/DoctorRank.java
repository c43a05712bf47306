package io.fabrictwin.exec.doctor;

import io.fabrictwin.hardware.bootstrap.RankService;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.host.Resources;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.hardware.rank.NativeRank;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.hardware.rank.VerbsFacts;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.units.Size;

/** A rank that also answers questions about its host. Their first word is negative, unlike any of {@link NativeRank}'s. */
public final class DoctorRank implements RankService {
    private static final long REPORT = -1;
    private static final long REGIONS = -2;
    /** Twice the size at which ionic is known to fail. */
    private static final long MOST_TRIED = 4 * Size.GIB;

    private final NativeRank rank = new NativeRank();

    /** The answer is a {@link HostReport}. */
    static Request askForReport() {
        return new Request().word(REPORT);
    }

    /** The answer is a {@link VerbsFacts.Regions} of the host's first port. */
    static Request askForRegions(NicTransport transport) {
        return new Request().word(REGIONS).text(transport.name());
    }

    @Override
    public Request serve(Reply order) {
        long[] words = order.rest();
        if (words[0] >= 0) {
            return rank.serve(order);
        }
        if (order.word() == REPORT) {
            return HostReport.of(Sysfs.HOST).write();
        }
        // Registering pins the memory, so it keeps to a share of what is free.
        long most = Math.min(MOST_TRIED, Long.highestOneBit(Resources.freeBytes() / 4));
        return NicTransport.valueOf(order.text()).requirePorts(Sysfs.HOST).stream()
                .filter(IbVariables.NONE.orEnvironment()::allows)
                .findFirst()
                .map(port -> VerbsFacts.regionsOf(port, most))
                .orElseThrow(() -> new HostException(IbVariables.HCA + " leaves no port"))
                .write();
    }

    @Override
    public void linger() {
        rank.linger();
    }

    @Override
    public long ticks() {
        return rank.ticks();
    }

    @Override
    public void stop() {
        rank.stop();
    }
}
