package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.Library;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.units.Size;
import java.time.Duration;
import java.util.List;

/** Executes plans that stay inside one node on this host's GPUs, a block for each lane. One plan runs at a time. */
public final class GpuEngine implements Engine {
    record Device(String pciAddress, String name, long memory) {}

    private final Library library;
    private final Duration timeout;
    private final List<Device> devices;

    /**
     * @param timeout how long one wait may last before the run ends as a hang
     * @throws HostException if this host has no such GPU, or no compiler for it
     */
    public GpuEngine(BackEnd backEnd, Duration timeout) {
        this(backEnd.load(), timeout);
    }

    GpuEngine(Library library, Duration timeout) {
        this.library = library;
        this.timeout = timeout;
        devices = devicesOf(library);
    }

    /**
     * A line for each GPU.
     *
     * @throws HostException if there is none
     */
    public static List<String> devices(BackEnd backEnd) {
        return devicesOf(backEnd.load()).stream()
                .map(device -> device.pciAddress() + " " + device.name() + ", " + Size.format(device.memory()))
                .toList();
    }

    private static List<Device> devicesOf(Library library) {
        return library.call("gpu_devices", new Request())
                .list(reply -> new Device(reply.text(), reply.text(), reply.word()));
    }

    @Override
    public String name() {
        return Repeats.ENGINE;
    }

    @Override
    public synchronized Outcome evaluate(Plan plan) {
        return new Trial(library, devices, new Survey(plan, timeout)).run();
    }
}
