package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.units.Sizes;

/**
 * Bytes divided evenly among channels.
 *
 * @param channels those that get any
 */
record Shares(long bytes, int channels, int unit) {
    static Shares of(CallRequest request, Dtype dtype, long bytes, int channels) {
        int unit = request.library() == LibraryKind.NONE ? dtype.bytes() : Geometry.PACK;
        return new Shares(bytes, (int) Math.min(channels, Sizes.ceilDiv(bytes, unit)), unit);
    }

    long start(int channel) {
        return Sizes.cut(bytes, channel, channels, unit);
    }

    long size(int channel) {
        return start(channel + 1) - start(channel);
    }

    long largest() {
        return size(0);
    }
}
