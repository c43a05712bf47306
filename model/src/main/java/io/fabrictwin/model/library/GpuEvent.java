package io.fabrictwin.model.library;

import io.fabrictwin.model.Api;

/** A point in one of a rank's streams, which its other streams can wait for. */
@Api
public final class GpuEvent {
    final int stream;
    final long count;

    GpuEvent(int stream, long count) {
        this.stream = stream;
        this.count = count;
    }
}
