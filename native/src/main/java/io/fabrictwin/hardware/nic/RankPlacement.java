package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bootstrap.RankProcess;
import io.fabrictwin.hardware.gpu.GpuInfo;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.Row;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Which process runs each rank. With several hosts each node of the plan has its own; with one, they all share it. */
public final class RankPlacement {
    private final SortedMap<Integer, RankProcess> members = new TreeMap<>();
    private final Map<Integer, Seat> seats = new HashMap<>();
    private final int hosts;
    private final boolean oneHost;

    /**
     * @param gpu the rank's GPU on its host
     * @param nics how many the host's ranks need between them
     * @param crowded whether they outnumber its cores
     */
    public record Seat(int place, int ranksOnHost, int gpu, int nics, boolean crowded) {}

    /** @throws HostException if the group is too small for the plan */
    public RankPlacement(Footprint footprint, List<RankProcess> group, NicTransport transport) {
        this(footprint, group);
        if (!oneHost && transport == NicTransport.SHM) {
            throw new HostException("shm does not reach another host; use --transport tcp, or launch on one node");
        }
    }

    /** For a library that picks its own transport. */
    public RankPlacement(Footprint footprint, List<RankProcess> group) {
        List<List<RankProcess>> byHost = List.copyOf(group.stream()
                .collect(Collectors.groupingBy(RankProcess::host, LinkedHashMap::new, Collectors.toList()))
                .values());
        List<List<Footprint.Rank>> nodes = footprint.byNode();
        List<List<Footprint.Rank>> groups = byHost.size() == 1 ? List.of(footprint.ranks()) : nodes;
        hosts = groups.size();
        oneHost = hosts == 1;
        for (int host = 0; host < hosts; host++) {
            if (hosts > byHost.size()
                    || groups.get(host).size() > byHost.get(host).size()) {
                throw new HostException("the study needs " + nodes.size() + " nodes of "
                        + nodes.stream().mapToInt(List::size).max().orElse(0)
                        + " ranks, but the launcher started " + group.size() + " on " + byHost.size()
                        + (byHost.size() == 1 ? " host" : " hosts")
                        + "; start more, or lower cluster.nodes or cluster.gpus_per_node");
            }
            seat(footprint.cluster(), groups.get(host), byHost.get(host), groups.size() < nodes.size());
        }
    }

    private void seat(Cluster cluster, List<Footprint.Rank> ranks, List<RankProcess> host, boolean severalNodes) {
        Footprint.requireMemory(ranks, host.get(0).host(), host.get(0).freeBytes());
        BitSet cpus = new BitSet();
        host.subList(0, ranks.size()).forEach(member -> cpus.or(member.cpus()));
        // Nodes that share a host may share its NICs too, but one node's ranks must have all that the plan gives them.
        int nics = ranks.stream()
                .mapToInt(rank -> cluster.nicOf(rank.rank(), cluster.nicsPerGpu() - 1) + 1)
                .max()
                .orElseThrow();
        for (int i = 0; i < ranks.size(); i++) {
            int rank = ranks.get(i).rank();
            members.put(rank, host.get(i));
            seats.put(
                    rank,
                    new Seat(
                            i,
                            ranks.size(),
                            severalNodes ? i : cluster.gpuOf(rank),
                            nics,
                            ranks.size() > cpus.cardinality()));
        }
    }

    public SortedMap<Integer, RankProcess> members() {
        return members;
    }

    String hostOf(int rank) {
        return Objects.requireNonNull(members.get(rank)).host();
    }

    public Seat seatOf(int rank) {
        return Objects.requireNonNull(seats.get(rank));
    }

    /** The cells that say which GPUs the ranks had, and how many shared one. */
    public Row gpuCells(SortedMap<Integer, GpuInfo> gpus) {
        Map<List<String>, Long> users = gpus.entrySet().stream()
                .collect(Collectors.groupingBy(
                        rank -> List.of(hostOf(rank.getKey()), rank.getValue().pciAddress()), Collectors.counting()));
        long most = Collections.max(users.values());
        Row cells = Row.EMPTY
                .with(Repeats.DEVICE, gpus.values().iterator().next().name())
                .with(Repeats.GPUS, (long) users.size())
                .with(Repeats.RANKS_PER_GPU, most);
        return most > 1
                ? cells.with(Repeats.CAVEAT, "processes took turns on one GPU, so these times are not a cluster's")
                : cells;
    }

    public int hosts() {
        return hosts;
    }

    boolean isOneHost() {
        return oneHost;
    }

    boolean isCrowded() {
        return seats.values().stream().anyMatch(Seat::crowded);
    }
}
