package io.fabrictwin.model.library.schedule;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.library.choice.CallRequest;
import io.fabrictwin.model.library.choice.Chunking;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.PeerChannels;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.library.choice.SendChunks;
import io.fabrictwin.model.library.fifo.Fifos;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.Inlet;
import io.fabrictwin.model.library.fifo.NetTraffic;
import io.fabrictwin.model.library.fifo.NetTransport;
import io.fabrictwin.model.library.fifo.Outlet;
import io.fabrictwin.model.library.fifo.Primitive;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Sizes;
import java.util.Objects;

/** Lowers one call's messages, part by part. Both ends of a message work its parts and chunks out from its size alone. */
final class Messages {
    final P2pLinks links;
    final int parts;
    final Protocol protocol;
    final double localRate;
    final double networkRate;

    private final Cluster cluster;
    private final Dtype dtype;
    private final SendChunks chunks;
    final double lastPass;
    private final long localStep;
    final long networkStep;

    /** One message of a round. Under PXN it leaves from {@code via}, which is otherwise its sender. */
    record Message(int round, int sender, int via, int receiver, long bytes) {}

    Messages(CommResources comm, CallRequest request, Dtype dtype, long largest, int distance, boolean even) {
        Settings settings = request.settings();
        cluster = request.cluster();
        this.dtype = dtype;
        PeerChannels shares = PeerChannels.of(request, largest);
        parts = shares.perPeer();
        protocol = shares.protocol();
        links = comm.sends(
                request,
                new P2pLinks.Kind(distance, parts, even, NetTraffic.of(request, Protocol.SIMPLE, largest / parts)));
        chunks = new Chunking(request, Protocol.SIMPLE).sends();
        boolean local = request.shape().gpusPerNode() > 1 || distance <= 0;
        localRate = local ? settings.get(LibraryKeys.P2P_RATE) : Rate.UNLIMITED;
        networkRate = request.spansNodes() ? settings.get(LibraryKeys.P2P_NETWORK_RATE) : Rate.UNLIMITED;
        lastPass = settings.get(LibraryKeys.LAST_PASS);
        localStep = settings.get(protocol.hopCost());
        networkStep = request.spansNodes() ? settings.get(Protocol.SIMPLE.hopCost()) : 0;
        // A smaller message may have fewer parts, and so larger ones.
        long part = Math.max(part(largest, 0), Math.min(largest, PeerChannels.LEAST_PER_CHANNEL));
        links.reserve(geometry(part, false));
    }

    int parts(long bytes) {
        return (int) Math.min(parts, Sizes.ceilDiv(bytes, PeerChannels.LEAST_PER_CHANNEL));
    }

    private long start(long bytes, int part) {
        return Sizes.cut(bytes, part, parts(bytes), Geometry.PACK);
    }

    long part(long bytes, int part) {
        return start(bytes, part + 1) - start(bytes, part);
    }

    Geometry geometry(long part, boolean network) {
        long chunk = chunks.of(part, network);
        NetTransport net = links.net;
        return new Geometry(links.depth, chunk, 1, network && net != null ? net.stripes(chunk) : 1);
    }

    long mostSlices(long bytes) {
        return Sizes.ceilDiv(part(bytes, 0), chunks.of(part(bytes, 0), links.net != null));
    }

    private boolean crosses(Message message) {
        return !cluster.canLoadStore(message.sender(), message.receiver());
    }

    void send(KernelWork work, Message message, Address source) {
        boolean relayed = message.via() != message.sender();
        Fifos fifos = relayed ? Objects.requireNonNull(links.relays) : links.fifos;
        int peer = relayed ? message.via() : message.receiver();
        forEachPart(work, message, (part, geometry, slices) -> {
            Fifos.Edge edge = links.edge(message.round(), part, message.sender(), peer);
            Outlet[] outlets = {fifos.outlet(edge, work.counters(), geometry, slices)};
            stage(work, message, part, geometry, KernelWork.NO_INLETS, outlets)
                    .run(
                            work,
                            block(P2pLinks.Role.SEND, message, part, message.sender(), peer),
                            part(message.bytes(), part),
                            source.plus(start(message.bytes(), part)),
                            Address.NONE);
        });
    }

    void recv(KernelWork work, Message message, Address target) {
        forEachPart(work, message, (part, geometry, slices) -> {
            Fifos.Edge edge = links.edge(message.round(), part, message.via(), message.receiver());
            Inlet[] inlets = {links.fifos.inlet(edge, work.counters(), geometry, slices)};
            stage(work, message, part, geometry, inlets, KernelWork.NO_OUTLETS)
                    .run(
                            work,
                            block(P2pLinks.Role.RECV, message, part, message.via(), message.receiver()),
                            part(message.bytes(), part),
                            Address.NONE,
                            target.plus(start(message.bytes(), part)));
            if (links.isFollowed(message.round(), part)) {
                // A batch ends when its receives have, so the next one's sends wait for them.
                work.add(
                        block(P2pLinks.Role.SEND, message, part, message.via(), message.receiver()),
                        Script.times(
                                inlets[0].waits(), (index, op) -> inlets[0].await(slices - 1, 0, (int) index, op)));
            }
        });
    }

    /** PXN: the proxy of the GPU on the receiver's rail sends what the sender stored there. No kernel takes part. */
    void relay(KernelWork work, Message message) {
        forEachPart(work, message, (part, geometry, slices) -> {
            Fifos.Edge near = links.edge(message.round(), part, message.sender(), message.via());
            Fifos.Edge far = links.edge(message.round(), part, message.via(), message.receiver());
            new PipelineStage(
                            new Primitive.Block(
                                    work.rank(),
                                    geometry,
                                    dtype,
                                    Primitive.StepCost.NONE,
                                    links.fifos.period(geometry)),
                            new Inlet[] {
                                Objects.requireNonNull(links.relays).inlet(near, work.counters(), geometry, slices)
                            },
                            new Outlet[] {links.fifos.outlet(far, work.counters(), geometry, slices)},
                            Primitive.UNTIMED,
                            0)
                    .run(
                            work,
                            links.block(P2pLinks.Role.RELAY, message.round(), part, false),
                            part(message.bytes(), part),
                            Address.NONE,
                            Address.NONE);
        });
    }

    /** A rank's block for itself is round 0: the kernel copies it on that round's channels, with no slots. That costs what a receive does. */
    void copy(KernelWork work, long bytes, Address source, Address target) {
        int rank = work.rank();
        for (int part = 0; part < parts(bytes) && !source.equals(target); part++) {
            if (!links.keeps(work, part)) {
                continue;
            }
            long start = start(bytes, part);
            long size = part(bytes, part);
            double rate = lastPass == 0 ? Rate.UNLIMITED : localRate / lastPass * links.threads(0, part);
            work.add(links.block(P2pLinks.Role.SEND, 0, part, true), Script.of(op -> op.copy()
                    .elements(dtype)
                    .from(rank, source.buffer(), source.offset() + start, size)
                    .into(rank, target.buffer(), target.offset() + start, size)
                    .rate(rate)));
        }
    }

    private interface PartAction {
        void lower(int part, Geometry geometry, long slices);
    }

    private void forEachPart(KernelWork work, Message message, PartAction action) {
        for (int part = 0; part < parts(message.bytes()); part++) {
            long bytes = part(message.bytes(), part);
            Geometry geometry = geometry(bytes, crosses(message));
            if (links.keeps(work, part)) {
                action.lower(part, geometry, Sizes.ceilDiv(bytes, geometry.sliceBytes()));
            }
        }
    }

    private BlockId block(P2pLinks.Role role, Message message, int part, int from, int to) {
        return links.block(role, message.round(), part, cluster.canLoadStore(from, to));
    }

    private PipelineStage stage(
            KernelWork work, Message message, int part, Geometry geometry, Inlet[] inlets, Outlet[] outlets) {
        boolean network = crosses(message);
        double rate = (network ? networkRate : localRate) * links.threads(message.round(), part);
        long hop = network ? networkStep : localStep;
        Pace pace = new Pace(rate, lastPass, Pace.inPipeline(network ? Protocol.SIMPLE : protocol, hop), hop);
        return new PipelineStage(
                new Primitive.Block(work.rank(), geometry, dtype, pace.stepCost(), links.fifos.period(geometry)),
                inlets,
                outlets,
                pace.rate(outlets),
                hop);
    }
}
