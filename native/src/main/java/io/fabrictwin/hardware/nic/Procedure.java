package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.program.DeviceTraits;
import io.fabrictwin.hardware.rank.NicTransport;
import java.time.Duration;

/**
 * How every plan of a run is executed.
 *
 * @param traits what the device is taken to do by itself, which is the transport's own unless a test says otherwise
 * @param warmUps untimed runs, at least 1, since the first is the audit
 * @param timeout how long all ranks may go without progress before the round is a hang
 */
public record Procedure(NicTransport transport, DeviceTraits traits, int warmUps, Duration timeout) {
    public Procedure(NicTransport transport, int warmUps, Duration timeout) {
        this(transport, transport.traits(), warmUps, timeout);
    }
}
