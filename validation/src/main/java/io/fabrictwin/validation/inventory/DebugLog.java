package io.fabrictwin.validation.inventory;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.measured.LibraryLog;
import io.fabrictwin.validation.measured.LoggedVersion;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the hardware out of what NCCL_DEBUG=INFO and nccl-tests' preamble print. */
final class DebugLog {
    private static final int LONGEST_LINE = 4000;
    private static final Pattern RANK = Pattern.compile(
            "#\\s*Rank\\s+(\\d+)\\s+(?:Group\\s+\\d+\\s+)?Pid\\s+\\d+\\s+on\\s+(\\S+)\\s+device\\s+\\d+\\s+\\[[^]]*](.*)");
    private static final Pattern COMMUNICATOR =
            Pattern.compile("nRanks (\\d{1,7}) nNodes (\\d{1,7}) localRanks (\\d{1,3}) localRank \\d+ MNNVL (\\d)");
    private static final Pattern CHANNELS = Pattern.compile("INFO (\\d{1,3}) coll channels");
    private static final Pattern CLIQUE = Pattern.compile("MNNVL 1 cliqueId \\w+ cliqueSize (\\d{1,4})");
    private static final Pattern NVLS = Pattern.compile("NVLS multicast support is (not )?available");
    private static final Pattern VERBS_DEVICE = Pattern.compile("\\[\\d+](\\w[\\w+]*):\\d+/(IB|RoCE)");
    private static final Pattern VERBS_SPEED = Pattern.compile("NET/IB: \\[\\d+].* speed=(\\d{1,8})");
    private static final Pattern PROVIDER =
            Pattern.compile("(?i)NET/OFI Selected provider is (efa|cxi)(?:.*found (\\d{1,3}) nics)?");

    private final Inventory inventory;
    private final String source;
    private final Map<String, Set<String>> ranksOfHost = new LinkedHashMap<>();
    private final Set<String> variables = new TreeSet<>();
    private int ranks;
    private int nodes;
    private int localRanks;
    private int channels;
    private int clique;
    private int speed;

    private DebugLog(Inventory inventory, String source) {
        this.inventory = inventory;
        this.source = source;
    }

    static void read(String text, Path file, Inventory inventory) {
        DebugLog log = new DebugLog(inventory, String.valueOf(file.getFileName()));
        text.lines().filter(line -> line.length() <= LONGEST_LINE).forEach(log::accept);
        log.finish();
    }

    private void accept(String line) {
        LoggedVersion.in(line).ifPresent(version -> inventory.state(LoggedVersion.KEY, version.release(), source));
        on(RANK, line, rank -> {
            ranksOfHost.computeIfAbsent(rank.group(2), host -> new HashSet<>()).add(rank.group(1));
            GpuModel.named(rank.group(3))
                    .ifPresent(model -> inventory.gpu = inventory.first(inventory.gpu, model, source, "the GPU"));
        });
        if (line.contains("NCCL INFO")) {
            acceptCommunicator(line);
            acceptNetwork(line);
            on(LibraryLog.VARIABLE, line, variable -> variables.add(variable.group(1) + "=" + variable.group(2)));
        }
    }

    /** A training job makes many communicators, and the largest says most. */
    private void acceptCommunicator(String line) {
        on(COMMUNICATOR, line, found -> {
            if (Integer.parseInt(found.group(1)) > ranks) {
                ranks = Integer.parseInt(found.group(1));
                nodes = Integer.parseInt(found.group(2));
                // With NVLink between hosts, the library calls a whole domain a node.
                localRanks = found.group(4).equals("0") ? Integer.parseInt(found.group(3)) : 0;
                channels = 0;
            }
        });
        on(CHANNELS, line, found -> channels = channels > 0 ? channels : Integer.parseInt(found.group(1)));
        on(CLIQUE, line, found -> clique = Math.max(clique, Integer.parseInt(found.group(1))));
        on(NVLS, line, found -> inventory.state(Interconnect.IN_SWITCH_REDUCTION, found.group(1) == null, source));
    }

    private void acceptNetwork(String line) {
        List<MatchResult> devices = line.contains("NET/IB : Using")
                ? VERBS_DEVICE.matcher(line).results().toList()
                : List.of();
        if (!devices.isEmpty()) {
            stateNics(devices.get(0).group(1), devices.get(0).group(2).equals("IB"), devices.size());
        }
        on(VERBS_SPEED, line, found -> speed = Math.max(speed, Integer.parseInt(found.group(1))));
        on(
                PROVIDER,
                line,
                found -> stateNics(
                        found.group(1).toLowerCase(Locale.ROOT),
                        false,
                        found.group(2) == null ? 0 : Integer.parseInt(found.group(2))));
    }

    private void stateNics(String device, boolean infiniband, int count) {
        NicKind.of(device, "", infiniband)
                .ifPresent(kind -> inventory.nic = inventory.first(inventory.nic, kind, source, "the NIC"));
        if (count > 0) {
            inventory.nics = inventory.first(inventory.nics, count, source, "a node's NICs");
        }
    }

    private void finish() {
        int gpus = ranksOfHost.values().stream().mapToInt(Set::size).max().orElse(localRanks);
        if (gpus > 0) {
            inventory.state(Cluster.GPUS_PER_NODE, gpus, source);
        }
        int perHost = inventory.find(Cluster.GPUS_PER_NODE).orElse(clique);
        if (clique > perHost) {
            inventory.hostsInDomain = new Inventory.Stated<>(clique / perHost, source);
        }
        if (speed > 0) {
            inventory.state(Nic.PORT_RATE.name(), Numbers.plain(speed / 1e3, 4) + "Gb/s", source);
        }
        int hosts = nodes > 0 ? nodes : ranksOfHost.size();
        if (channels > 0 && hosts > 0 && gpus > 0) {
            inventory.channels.putIfAbsent(hosts > 1, new Inventory.Stated<>(channels, source));
        }
        if (!variables.isEmpty()) {
            inventory.notes.add(source + ": the run set " + String.join(", ", variables)
                    + ". A profile holds no variables, so give those that matter under env in your studies.");
        }
    }

    private static void on(Pattern pattern, String line, Consumer<Matcher> action) {
        Matcher matcher = pattern.matcher(line);
        if (matcher.find()) {
            action.accept(matcher);
        }
    }
}
