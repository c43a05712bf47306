package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.program.DeviceTraits;
import io.fabrictwin.hardware.program.LeadingRounds;
import io.fabrictwin.hardware.program.RunTarget;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.plan.Plan;
import java.time.Duration;
import java.util.Optional;

/**
 * How every plan of a run is executed.
 *
 * @param traits what the device is taken to do by itself, which is the transport's own unless a test says otherwise
 * @param warmUps untimed runs, at least 1, since the first is the audit
 * @param timeout how long all ranks may go without progress before the round is a hang
 * @param kernels the back end whose blocks run the lanes; empty to run them on each rank's host thread
 */
public record Procedure(
        NicTransport transport, DeviceTraits traits, int warmUps, Duration timeout, Optional<BackEnd> kernels) {
    public Procedure(NicTransport transport, int warmUps, Duration timeout) {
        this(transport, transport.traits(), warmUps, timeout, Optional.empty());
    }

    public Procedure inKernels(BackEnd backEnd) {
        return new Procedure(transport, traits, warmUps, timeout, Optional.of(backEnd));
    }

    /** @param gpuMemory whether buffers that the plan puts on a GPU are there; otherwise all are in host memory */
    public Survey survey(Plan plan, boolean gpuMemory) {
        return kernels.isEmpty()
                ? new Survey(plan, traits, gpuMemory)
                : new Survey(
                        plan,
                        new RunTarget(Optional.of(traits), gpuMemory, RunTarget.Kernel.INTERPRETER),
                        LeadingRounds.WHOLE);
    }
}
