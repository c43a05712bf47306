package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.bridge.Reply;

/** A GPU as its driver describes it. All fields are empty for a rank that has none. */
public record GpuInfo(String pciAddress, String name, long memory) {
    public static GpuInfo read(Reply in) {
        return new GpuInfo(in.text(), in.text(), in.word());
    }
}
