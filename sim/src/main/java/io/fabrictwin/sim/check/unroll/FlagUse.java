package io.fabrictwin.sim.check.unroll;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import org.jspecify.annotations.Nullable;

/** What all lanes together do to one rank's flag, which decides how much of its history matters. */
final class FlagUse {
    /** The first lane that names it; {@code Op.NONE} for a flag of the {@link Launchers}, which ties no lanes together. */
    final int user;

    /** The flag itself, only while its part is being unrolled. */
    @Nullable
    Flag unrolled;

    private int raiser = Op.NONE;
    private boolean severalRaisers;
    private long adds;
    private long stores;
    private long highest;
    private boolean mayFall;
    private boolean comparedExactly;
    private long narrowestMask = Long.MAX_VALUE;

    FlagUse(int user) {
        this.user = user;
    }

    void added() {
        adds++;
    }

    /** By a notify, or by a put's signal. */
    void raised(int lane, Op op) {
        if (!op.isStore()) {
            added();
            return;
        }
        severalRaisers |= raiser != Op.NONE && raiser != lane;
        raiser = lane;
        stores++;
        // Puts need not land in their lane's order.
        mayFall |= op.value() < highest || op.kind() == OpKind.PUT;
        highest = op.value();
        comparedExactly |= op.isTag();
    }

    void awaited(Op op) {
        comparedExactly |= op.isExact();
        narrowestMask &= op.mask();
    }

    /** Whether its value follows from the number of raises so far, and never falls or wraps. */
    boolean rises() {
        return stores == 0
                ? adds <= narrowestMask
                : adds == 0 && !mayFall && !severalRaisers && highest <= narrowestMask;
    }

    boolean isStored() {
        return stores > 0;
    }

    /**
     * Whether anybody could tell that a direct raise arrives late. Of a flag that only rises and is only compared with "at
     * least", a late raise looks like a slow lane.
     */
    boolean showsDelay() {
        return comparedExactly || !rises();
    }
}
