package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Time;
import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The contexts of one channel's connections through the network.
 *
 * @param data one for each queue pair, on each of the GPU's NICs
 * @param flush {@link Op#NONE} where no flush is needed
 * @param latency picoseconds from a slice's post until its slots are free again, apart from moving its bytes
 * @param rate bytes a second of a write that has its NIC to itself
 */
@SuppressWarnings("ArrayRecordComponent") // Scripts index it at every put.
public record NetChannel(int[] data, int clearToSend, int flush, long latency, double rate) {
    /** For where a communicator has one node. */
    public static final NetChannel NONE = new NetChannel(new int[0], Op.NONE, Op.NONE, 0, Rate.UNLIMITED);

    public long roundTrip(long writeBytes) {
        return latency + Math.round(writeBytes / rate * Time.SECOND);
    }

    public IntStream contexts() {
        return IntStream.concat(Arrays.stream(data), IntStream.of(clearToSend, flush))
                .filter(context -> context != Op.NONE);
    }
}
