package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.fifo.Fifos;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Buffer;

/** A buffer of the library's own on each rank of a communicator. It grows to fit the calls that are declared. */
final class Scratch {
    private final int buffer;
    private long bytes;

    Scratch(Fifos.Owner owner, String name) {
        buffer = owner.plan()
                .buffer(new Buffer(name, owner.memory(), rank -> owner.members().test(rank) ? bytes : 0, false));
    }

    void reserve(long least) {
        bytes = Math.max(bytes, least);
    }

    Address address() {
        return Address.of(buffer);
    }
}
