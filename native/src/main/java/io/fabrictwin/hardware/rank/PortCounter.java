package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;

/** How far one of a port's loss counters moved while a plan ran. */
public record PortCounter(String port, String counter, long rise) {
    public static PortCounter read(Reply in) {
        return new PortCounter(in.text(), in.text(), in.word());
    }

    void write(Request out) {
        out.text(port).text(counter).word(rise);
    }
}
