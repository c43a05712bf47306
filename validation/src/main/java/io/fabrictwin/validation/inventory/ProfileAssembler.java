package io.fabrictwin.validation.inventory;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Gpu;
import io.fabrictwin.model.hardware.Interconnect;
import io.fabrictwin.model.hardware.Network;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.study.Catalog;
import io.fabrictwin.model.study.Profile;
import io.fabrictwin.model.study.Profiles;
import io.fabrictwin.model.units.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Picks the built-in profile that is nearest to an inventory, and works out what must change in it. */
final class ProfileAssembler {
    /** What most decides a collective's time. Each is listed unless a file states it. */
    private static final List<Key<?>> DECISIVE = List.of(
            Cluster.GPUS_PER_NODE,
            Cluster.NICS_PER_GPU,
            Cluster.GPUS_PER_NIC,
            Gpu.MEMORY,
            Interconnect.KIND,
            Interconnect.RATE,
            Interconnect.IN_SWITCH_REDUCTION,
            Interconnect.NODES_PER_DOMAIN,
            Nic.FAMILY,
            Nic.PORT_RATE,
            Nic.LATENCY,
            Network.TOPOLOGY,
            Network.OVERSUBSCRIPTION);

    private final Inventory inventory;
    private final Profile base;
    private final Settings inherited;
    private final Map<String, ImportedProfile.Value> values = new TreeMap<>();

    ProfileAssembler(Inventory inventory, @Nullable String named, List<Path> files) {
        this.inventory = inventory;
        base = Profiles.load(named == null ? nearest(inventory, files) : named);
        inherited = settingsOf(base);
    }

    private static Settings settingsOf(Profile profile) {
        return new Settings(profile.settings(), Path.of(""), Origin.of(profile.name()));
    }

    private static String nearest(Inventory inventory, List<Path> files) {
        Inventory.Stated<GpuModel> gpu = inventory.gpu == null ? inventory.generation : inventory.gpu;
        if (gpu == null) {
            List<String> lacks = new ArrayList<>(List.of("which GPU the node has"));
            Stream.<Key<?>>of(Cluster.GPUS_PER_NODE, Interconnect.KIND, Nic.PORT_RATE)
                    .filter(key -> inventory.find(key).isEmpty())
                    .forEach(key -> lacks.add(key.name()));
            throw new BadInputException(files.stream().map(Path::toString).collect(Collectors.joining(", "))
                    + ": no profile can be chosen, for lack of " + String.join(", ", lacks)
                    + inventory.warnings.stream()
                            .map(warning -> " (" + warning + ")")
                            .collect(Collectors.joining())
                    + ". Add the file that NCCL_TOPO_DUMP_FILE writes or a log of nccl-tests, or name the nearest"
                    + " profile with --set cluster.profile=NAME");
        }
        inventory.notes.add(gpu.source() + ": the GPU is " + (inventory.gpu == null ? "of the generation of " : "")
                + gpu.value() + ".");
        return gpu.value().profile(inventory.nic == null ? null : inventory.nic.value());
    }

    ImportedProfile assemble() {
        Settings nic = borrowNic();
        Catalog catalog = Catalog.builtIn();
        inventory.values().forEach((key, stated) -> {
            if (!catalog.declarations(key).isEmpty()) {
                put(key, stated.value(), Basis.STATED, stated.source());
            }
        });
        shareNics(nic);
        scaleLinks();
        joinHosts();
        inventory.channels.forEach((spansNodes, count) -> put(
                "cluster.collectives.channels." + (spansNodes ? "multi_node" : "one_node"),
                "[" + count.value() + "]",
                Basis.STATED,
                count.source()));
        List<ImportedProfile.Value> unstated = DECISIVE.stream()
                .map(this::valueOf)
                .filter(value -> value.basis() != Basis.STATED)
                .toList();
        return new ImportedProfile(
                base.name(), List.copyOf(values.values()), unstated, inventory.notes, inventory.warnings);
    }

    private ImportedProfile.Value valueOf(Key<?> key) {
        return values.getOrDefault(
                key.name(),
                inherited
                        .setting(key.name())
                        .map(own -> new ImportedProfile.Value(
                                key.name(), own.value().text(), own.basis(), base.name()))
                        .orElseGet(() -> new ImportedProfile.Value(
                                key.name(), String.valueOf(key.fallback()), Basis.ASSUMED, "default")));
    }

    private void put(String key, String text, Basis basis, String source) {
        values.put(key, new ImportedProfile.Value(key, text, basis, source));
    }

    /** Where the NIC is of another kind than the base's, takes it from a profile that has one. Returns the NIC's values. */
    private Settings borrowNic() {
        Inventory.Stated<NicKind> kind = inventory.nic;
        if (kind == null) {
            return inherited;
        }
        Settings lender = settingsOf(Profiles.load(kind.value().profile()));
        boolean alike = lender.get(Nic.FAMILY) == inherited.get(Nic.FAMILY)
                && lender.get(Nic.HEADER_BYTES).equals(inherited.get(Nic.HEADER_BYTES));
        if (!alike) {
            Stream.concat(inherited.all().stream(), lender.all().stream())
                    .map(Setting::key)
                    // A make of NIC comes in several rates, so the base's rate is the better guess.
                    .filter(key -> key.startsWith("cluster.nic.")
                            && (kind.value() == NicKind.EFA
                                    || !List.of(Nic.PORT_RATE.name(), Nic.PCIE_RATE.name())
                                            .contains(key)))
                    .forEach(key -> lender.setting(key)
                            .map(setting -> setting.value().text())
                            .or(() -> Optional.ofNullable(
                                    Catalog.builtIn().declarations(key).get(0).fallback()))
                            .ifPresent(text -> put(
                                    key,
                                    text,
                                    Basis.ASSUMED,
                                    "as on " + kind.value().profile())));
        }
        put(Nic.FAMILY.name(), Types.word(lender.get(Nic.FAMILY)), Basis.STATED, kind.source());
        return alike ? inherited : lender;
    }

    private void shareNics(Settings nic) {
        Inventory.Stated<Integer> listed = inventory.nics;
        if (listed == null) {
            return;
        }
        int nics = listed.value();
        // AWS's plugin shows the EFA devices of a GPU as one port.
        long joined = Math.round(inventory.find(Nic.PORT_RATE).orElse(0.0) / nic.get(Nic.PORT_RATE));
        if (nic.get(Nic.FAMILY) == Nic.Family.EFA && joined > 1) {
            nics *= (int) joined;
            put(
                    Nic.PORT_RATE.name(),
                    Numbers.plain(nic.get(Nic.PORT_RATE) * 8e-9, 4) + "Gb/s",
                    Basis.STATED,
                    listed.source());
        }
        // A log lists all of a host's NICs, however few of its GPUs the job used.
        int used = inventory.find(Cluster.GPUS_PER_NODE).orElse(0);
        int whole = inherited.get(Cluster.GPUS_PER_NODE);
        int gpus = used == 0 || (used < whole && nics > used) ? whole : used;
        put(Cluster.NICS_PER_GPU.name(), String.valueOf(Math.max(1, nics / gpus)), Basis.STATED, listed.source());
        put(Cluster.GPUS_PER_NIC.name(), String.valueOf((gpus + nics - 1) / nics), Basis.STATED, listed.source());
        if (nics == 1 && gpus > 2) {
            inventory.warnings.add(listed.source() + " lists one NIC for " + gpus
                    + " GPUs. A job in one NVLink domain may not show the others; if there are more, correct "
                    + Cluster.GPUS_PER_NIC.name() + " and " + Nic.PORT_RATE.name());
        }
    }

    /** No file gives an NVLink's rate, so each is taken to carry what one of the base's does. */
    private void scaleLinks() {
        Optional<Interconnect.Kind> kind = inventory.find(Interconnect.KIND);
        if (kind.isPresent() && kind.get() != Interconnect.Kind.NVSWITCH) {
            put(Interconnect.IN_SWITCH_REDUCTION.name(), "false", Basis.STATED, "there is no switch");
            put(Interconnect.NODES_PER_DOMAIN.name(), "1", Basis.STATED, "there is no switch");
        }
        int perGpu = inherited.find(Gpu.ARCHITECTURE).equals(Optional.of(Gpu.Architecture.AMPERE)) ? 12 : 18;
        int before = inherited.get(Interconnect.KIND) == Interconnect.Kind.MESH ? perGpu / 3 : perGpu;
        Optional<Integer> stated = inventory.find(Interconnect.LINKS);
        if (kind.isEmpty()
                && before < perGpu
                && inventory.find(Cluster.GPUS_PER_NODE).orElse(0) > 4) {
            put(Interconnect.KIND.name(), "nvswitch", Basis.ASSUMED, "a board of more than four GPUs has a switch");
            stated = Optional.of(perGpu);
        }
        stated.filter(links -> links != before)
                .ifPresent(links -> put(
                        Interconnect.RATE.name(),
                        Numbers.plain(inherited.get(Interconnect.RATE) * links / before / 1e9, 4) + "GB/s",
                        Basis.ASSUMED,
                        links + " NVLinks, each as on " + base.name()));
    }

    private void joinHosts() {
        Inventory.Stated<Integer> hosts = inventory.hostsInDomain;
        if (hosts == null) {
            return;
        }
        if (hosts.value() >= inherited.get(Interconnect.NODES_PER_DOMAIN)) {
            put(Interconnect.NODES_PER_DOMAIN.name(), String.valueOf(hosts.value()), Basis.STATED, hosts.source());
        } else {
            inventory.notes.add(hosts.source() + ": " + hosts.value()
                    + " hosts share NVLink, and are taken to be part of a domain of "
                    + inherited.get(Interconnect.NODES_PER_DOMAIN) + ".");
        }
    }
}
