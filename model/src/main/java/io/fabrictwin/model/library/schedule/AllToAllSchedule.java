package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.topology.CommTopology;
import io.fabrictwin.model.library.topology.GroupLayout;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.SendCounts;
import java.util.Optional;
import java.util.function.IntToLongFunction;

/**
 * A send to every rank and a receive from each: an all-to-all, or RCCL's direct all-gather. A round's peers are so many
 * nodes and so many places on, so the rounds take a rank's own node first, and then each other node in turn.
 */
public final class AllToAllSchedule implements CallSchedule {
    private final CommTopology topology;
    private final Messages messages;
    private final SendCounts counts;
    private final boolean even;

    /** Whether every peer gets the same bytes of the input. */
    private final boolean gathers;

    private final long largest;

    /** @param uneven the blocks' sizes, unless each is an equal share of the request's bytes */
    public AllToAllSchedule(
            CommResources comm, CallRequest request, Dtype dtype, Optional<SendCounts> uneven, long largest) {
        topology = comm.topology();
        this.largest = largest;
        counts = uneven.orElse((from, to) -> largest);
        even = uneven.isEmpty();
        gathers = request.operation() == CollectiveOp.ALL_GATHER;
        messages = new Messages(comm, request, dtype, largest, -1, even);
    }

    public Protocol protocol() {
        return messages.protocol;
    }

    public int channels() {
        return messages.links.channels;
    }

    @Override
    public Symmetry symmetry() {
        return even ? topology.roundTheNodes(false) : Symmetry.NONE;
    }

    @Override
    public long longestStage() {
        return messages.mostSlices(largest);
    }

    @Override
    public void lower(KernelWork work, Address input, Address output) {
        lower(work, input, output, Integer.MAX_VALUE);
    }

    /** Empty unless all blocks are equal, every node has as many members, and there are several nodes. */
    public Optional<NetworkRounds> networkRounds() {
        int gpus = topology.shape().gpusPerNode();
        int ranks = topology.groups().size();
        return even && largest > 0 && topology.isRegular() && gpus < ranks
                ? Optional.of(new NetworkRounds(messages, gpus, ranks, largest))
                : Optional.empty();
    }

    public Rounds rounds(int rank) {
        return new Rounds(rank);
    }

    /** Lowers only the rounds before {@code end}. */
    public void lower(KernelWork work, Address input, Address output, int end) {
        int rank = work.rank();
        Rounds rounds = new Rounds(rank);
        long[] sources = offsets(rounds.layout, peer -> gathers ? 0 : counts.bytes(rank, peer));
        long[] targets = offsets(rounds.layout, peer -> counts.bytes(peer, rank));
        int own = topology.groups().indexOf(rank);
        messages.copy(work, counts.bytes(rank, rank), input.plus(sources[own]), output.plus(targets[own]));
        for (int round = 1; round < Math.min(end, rounds.layout.size()); round++) {
            Messages.Message sent = rounds.sent(round);
            messages.send(work, sent, input.plus(sources[topology.groups().indexOf(sent.receiver())]));
            if (sent.via() != rank) {
                messages.relay(work, rounds.relayed(round));
            }
            Messages.Message received = rounds.received(round);
            messages.recv(work, received, output.plus(targets[topology.groups().indexOf(received.sender())]));
        }
    }

    private static long[] offsets(GroupLayout layout, IntToLongFunction bytesOfPeer) {
        long[] offsets = new long[layout.size()];
        for (int member = 1; member < offsets.length; member++) {
            offsets[member] = offsets[member - 1] + bytesOfPeer.applyAsLong(layout.rank(member - 1));
        }
        return offsets;
    }

    /** One rank's peers. Where the nodes differ, every member counts as a node of its own. */
    public final class Rounds {
        private final GroupLayout layout;
        private final int gpus;
        private final int node;
        private final int place;

        Rounds(int rank) {
            layout = topology.layout(rank);
            int member = topology.groups().indexOf(rank);
            gpus = topology.isRegular() ? layout.gpus(0) : 1;
            node = topology.isRegular() ? layout.nodeOf(member) : member;
            place = topology.isRegular() ? layout.placeOf(member) : 0;
        }

        /** The rank whose NIC the round's message leaves by. */
        public int via(int round) {
            return sent(round).via();
        }

        /** Where this rank's NIC sends in a round through the network: its own message, or under PXN the one it relays. */
        public int postedTo(int round) {
            return (messages.links.relays == null ? sent(round) : relayed(round)).receiver();
        }

        Messages.Message sent(int round) {
            return message(round, 0, 0);
        }

        Messages.Message relayed(int round) {
            return message(round, 0, -(round % gpus));
        }

        Messages.Message received(int round) {
            return message(round, -(round / gpus), -(round % gpus));
        }

        /** The round's message from the rank so many nodes and places on. */
        private Messages.Message message(int round, int nodes, int places) {
            int sender = rank(nodes, places);
            int receiver = rank(nodes + round / gpus, places + round % gpus);
            int via = messages.links.relays != null && round >= gpus ? rank(nodes, places + round % gpus) : sender;
            return new Messages.Message(round, sender, via, receiver, counts.bytes(sender, receiver));
        }

        private int rank(int nodes, int places) {
            int there = Math.floorMod(node + nodes, layout.size() / gpus);
            return topology.isRegular() ? layout.rank(there, Math.floorMod(place + places, gpus)) : layout.rank(there);
        }
    }
}
