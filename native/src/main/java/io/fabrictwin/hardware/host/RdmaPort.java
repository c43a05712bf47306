package io.fabrictwin.hardware.host;

import io.fabrictwin.model.hardware.Nic;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.Optional;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Pattern;

/** One port of an RDMA device. Its state is read when it is asked for. */
public record RdmaPort(String device, int number, String driver, PciPlace place, Path folder) {
    private static final Pattern LOSS = Pattern.compile("retrans|retx|retry|timeout|seq_err|out_?o(f|uf)_seq|dup");
    /** The packets sent again, as efa, ionic, mlx5 and rxe name them. */
    public static final Set<String> RETRANSMITS =
            Set.of("retrans_pkts", "tx_rdma_retx_pkts", "roce_adp_retrans", "completer_retry_err");

    private static final String IPV4_MAPPED = "0000:0000:0000:0000:0000:ffff:";

    public String name() {
        return device + ":" + number;
    }

    public boolean isActive() {
        return KernelFiles.text(folder.resolve("state")).endsWith("ACTIVE");
    }

    public boolean isEthernet() {
        return KernelFiles.text(folder.resolve("link_layer")).equals("Ethernet");
    }

    public Nic.Family family() {
        if (driver.startsWith("ionic")) {
            return Nic.Family.IONIC;
        }
        return switch (driver) {
            case "efa" -> Nic.Family.EFA;
            case "rxe", "siw" -> Nic.Family.SOFTWARE;
            default -> isEthernet() ? Nic.Family.GENERIC : Nic.Family.INFINIBAND;
        };
    }

    /** The line rate in bytes per second. Empty for EFA's 100 Gb/s, which its driver also reports when it does not know. */
    public Optional<Double> rate() {
        return KernelFiles.find(folder.resolve("rate"), "^([\\d.]+) Gb")
                .map(Double::valueOf)
                .filter(gigabits -> family() != Nic.Family.EFA || gigabits != 100)
                .map(gigabits -> gigabits * 1e9 / Byte.SIZE);
    }

    /** 0 on InfiniBand. On Ethernet a routable RoCE v2 entry, IPv4 before IPv6. */
    public Optional<Integer> gidIndex() {
        if (!isEthernet()) {
            return Optional.of(0);
        }
        return KernelFiles.children(folder.resolve("gids")).stream()
                .map(file -> Integer.valueOf(KernelFiles.name(file)))
                .filter(index -> !gid(index).matches("[0:]*|fe80.*")
                        && KernelFiles.text(folder.resolve("gid_attrs/types/" + index))
                                .equals("RoCE v2"))
                .min(Comparator.<Integer, Boolean>comparing(index -> !gid(index).startsWith(IPV4_MAPPED))
                        .thenComparing(index -> index));
    }

    private String gid(int index) {
        return KernelFiles.text(folder.resolve("gids/" + index));
    }

    /** The driver's counters of lost, late and repeated packets. */
    public SortedMap<String, Long> lossCounters() {
        SortedMap<String, Long> counters = new TreeMap<>();
        for (Path file : KernelFiles.children(folder.resolve("hw_counters"))) {
            if (LOSS.matcher(KernelFiles.name(file)).find()) {
                KernelFiles.find(file, "^(\\d+)")
                        .ifPresent(count -> counters.put(KernelFiles.name(file), Long.parseUnsignedLong(count)));
            }
        }
        return counters;
    }
}
