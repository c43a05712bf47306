package io.fabrictwin.model.library.fifo;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Posting;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.units.Rate;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.Optional;

/** The library's NET transport under one protocol: it makes a channel's queue pairs, and knows how slices use them. */
public final class NetTransport {
    /** aws-ofi-nccl gives each of a GPU's devices at least this much of a slice, and sends smaller ones in turn. */
    private static final long LEAST_STRIPE = 128 * Size.KIB;

    private static final long LEAST_WHOLE_STRIPE = 8 * Size.KIB;

    private final PlanBuilder plan;
    private final Transport data;
    private final Transport control;
    private final Transport flush;
    private final long interval;
    private final int nics;
    private final int queuePairs;
    private final boolean whole;
    private final boolean splits;
    private final boolean flushes;

    /** @param efficiency the key for the share of the NIC that this kind of traffic reaches */
    public NetTransport(Settings settings, PlanBuilder plan, NetTraffic traffic, Key<Double> efficiency) {
        this.plan = plan;
        LibraryKind library = settings.get(LibraryKeys.LIBRARY);
        Transport net = plan.netTransport();
        Protocol protocol = traffic.protocol();
        boolean simple = protocol == Protocol.SIMPLE;
        if (net.posting() == Posting.PROXY) {
            long latency = settings.get(LibraryKeys.NETWORK_LATENCY);
            long fences = simple ? settings.get(LibraryKeys.FLUSH_LATENCY) : 0;
            long fetch = traffic.rendezvous() ? settings.get(ProxyKeys.RENDEZVOUS_LATENCY) : 0;
            double share = settings.get(efficiency) * library.payload(protocol);
            if (protocol == Protocol.LL) {
                // The channels of one GPU share its proxy as they share its NICs.
                Nic nic = plan.cluster().nic();
                double pipes =
                        nic.pipelineRate() == Rate.UNLIMITED ? nic.portRate() : nic.pipelineRate() * nic.pipelines();
                double most = settings.get(ProxyKeys.LL_RATE) / plan.cluster().nicsPerGpu();
                share = pipes == Rate.UNLIMITED ? share : Math.min(share, most / pipes);
            }
            interval = settings.get(ProxyKeys.INTERVAL);
            data = tuned(net, net.extraLatency() + latency + fences + fetch, share);
            control = tuned(net, net.extraLatency() + latency, 1);
            flush = tuned(net, 0, 1);
        } else {
            interval = 0;
            data = net;
            control = net;
            flush = net;
        }
        nics = plan.cluster().nicsPerGpu();
        queuePairs = switch (net.backend()) {
            case IB_CAST -> settings.find(LibraryKeys.QPS).orElse(2);
            case GENERIC_IB -> settings.find(LibraryKeys.QPS).orElse(1);
            default -> 1;
        };
        whole = library == LibraryKind.NONE;
        splits = !whole && queuePairs > 1 && settings.get(LibraryKeys.SPLIT_ON_QPS);
        flushes = simple
                && !whole
                && net.backend() != Backend.SOCKET
                && settings.get(WorkloadKeys.MEMORY) == Memory.GPU
                && settings.find(LibraryKeys.FLUSH)
                        .orElseGet(() -> library == LibraryKind.RCCL
                                || settings.find(Gpu.ARCHITECTURE).equals(Optional.of(Gpu.Architecture.AMPERE)));
    }

    /** A kernel hands the proxy a slice by advancing tail, which its step's cost covers, and not by a descriptor. */
    private static Transport tuned(Transport base, long latency, double efficiency) {
        return new Transport(
                base.backend(),
                base.posting(),
                base.rules(),
                base.postCost(),
                base.doorbellCost(),
                0,
                latency,
                base.ringDepth(),
                base.efficiency() * efficiency,
                base.streamRate());
    }

    public Backend backend() {
        return data.backend();
    }

    /** Of one connection, on all of the GPU's NICs. */
    public int queuePairs() {
        return nics * queuePairs;
    }

    /** The least picoseconds that a write takes on its queue pair. */
    long interval() {
        return interval;
    }

    boolean flushes() {
        return flushes;
    }

    /** Into how many writes a slice of this size is split. */
    public int stripes(long bytes) {
        if (whole) {
            return (int) Math.max(1, Math.min(queuePairs(), bytes / LEAST_WHOLE_STRIPE));
        }
        return splits ? queuePairs() : (int) Math.max(1, Math.min(nics, bytes / LEAST_STRIPE));
    }

    /** @param firstNic which of the GPU's NICs takes the first write */
    public NetChannel connect(String name, int channel, int firstNic, boolean pointToPoint, Peers peers) {
        int[] contexts = new int[queuePairs()];
        for (int i = 0; i < nics; i++) {
            int nic = (firstNic + i) % nics;
            int first = plan.connect(new Connection(
                    name + (nics > 1 ? " nic " + nic : ""),
                    Context.Role.NET,
                    channel,
                    nic,
                    queuePairs,
                    pointToPoint,
                    data,
                    peers));
            for (int qp = 0; qp < queuePairs; qp++) {
                contexts[qp * nics + i] = first + qp;
            }
        }
        return new NetChannel(
                contexts,
                plan.reply(contexts[0], name + " clear-to-send", control),
                flushes ? plan.loopback(contexts[0], name + " flush", flush) : Op.NONE,
                roundTrip(),
                Math.min(
                        data.streamRate(),
                        data.efficiency()
                                * Math.min(
                                        plan.cluster().nic().portRate(),
                                        plan.cluster().nic().pipelineRate())));
    }

    /** A slot is free at the sender on the write's completion, and at the receiver on the next clear-to-send. */
    private long roundTrip() {
        Nic nic = plan.cluster().nic();
        long flushing = flushes ? nic.ackLatency() + nic.latency() : 0;
        return data.postCost()
                + nic.wqeCost()
                + nic.latency()
                + data.extraLatency()
                + Math.max(nic.ackLatency(), flushing + nic.latency() + control.extraLatency());
    }
}
