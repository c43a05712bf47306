package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.library.topology.GroupLayout;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;

/** A send to the rank so many places on, and a receive from the one as many back. A rank may issue either alone. */
public final class SendRecvSchedule implements CallSchedule {
    private final CommTopology topology;
    private final Messages messages;
    private final int distance;
    private final long bytes;

    public SendRecvSchedule(CommResources comm, CallRequest request, Dtype dtype, int distance) {
        topology = comm.topology();
        this.distance = distance;
        bytes = request.bytes();
        messages = new Messages(comm, request, dtype, bytes, distance, true);
    }

    public Protocol protocol() {
        return messages.protocol;
    }

    public int channels() {
        return messages.links.channels;
    }

    @Override
    public Symmetry symmetry() {
        return topology.roundTheNodes(false);
    }

    @Override
    public long longestStage() {
        return messages.mostSlices(bytes);
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        int rank = work.rank();
        GroupLayout layout = topology.layout(rank);
        int member = topology.groups().indexOf(rank);
        if (!input.isNone()) {
            int receiver = layout.rank((member + distance) % layout.size());
            messages.send(work, new Messages.Message(0, rank, rank, receiver, bytes), input);
        }
        if (!output.isNone()) {
            int sender = layout.rank(Math.floorMod(member - distance, layout.size()));
            messages.recv(work, new Messages.Message(0, sender, sender, rank, bytes), output);
        }
    }
}
