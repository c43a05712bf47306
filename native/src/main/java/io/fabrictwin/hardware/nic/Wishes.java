package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.rank.NicWish;
import java.util.Optional;

/**
 * What a study asks of the devices, beyond its plan.
 *
 * @param gpu the back end that holds the plan's GPU buffers; empty to keep them in host memory
 * @param rail see {@link NicWish#rail}
 */
public record Wishes(Optional<BackEnd> gpu, IbVariables variables, int rail) {
    public static final Wishes NONE = new Wishes(Optional.empty(), new IbVariables("", "", ""), NicWish.NEAREST);

    public Wishes onRail(int index) {
        return new Wishes(gpu, variables, index);
    }
}
