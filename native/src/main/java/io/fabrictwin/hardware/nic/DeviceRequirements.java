package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.rank.NicRequirements;
import java.util.Optional;

/**
 * What a study asks of the devices, beyond its plan.
 *
 * @param gpu the back end that holds the plan's GPU buffers; empty to keep them in host memory
 * @param rail see {@link NicRequirements#rail}
 */
public record DeviceRequirements(Optional<BackEnd> gpu, IbVariables variables, int rail) {
    public static final DeviceRequirements NONE =
            new DeviceRequirements(Optional.empty(), IbVariables.NONE, NicRequirements.NEAREST);

    public DeviceRequirements onRail(int index) {
        return new DeviceRequirements(gpu, variables, index);
    }
}
