package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.gpu.GpuInfo;
import java.util.List;

/**
 * A rank's devices, once they are open.
 *
 * @param ports its NICs' names, by slot; none on a software transport
 * @param pinned whether its thread keeps to cores near them
 * @param summary the library and provider, in a user's words
 * @param defers whether the device itself holds back doorbells
 * @param pipelines each link's, or -1 where there is none or the driver does not tell
 */
public record Opened(
        List<String> ports,
        boolean pinned,
        String summary,
        boolean defers,
        long[] pipelines,
        GpuInfo gpu,
        long[] memoryCard,
        List<long[]> linkCards) {
    public static Opened read(Reply in) {
        return new Opened(
                in.list(Reply::text),
                in.flag(),
                in.text(),
                in.flag(),
                in.words(),
                GpuInfo.read(in),
                in.words(),
                in.list(Reply::words));
    }
}
