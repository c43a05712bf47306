package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

/**
 * A point's plan, and what went into it.
 *
 * @param used the keys that were read and can affect the plan
 * @param effective their names as the study writes them
 */
record Compilation(Plan plan, List<Key<?>> used, Set<String> effective) {
    private static final List<String> NETWORK =
            List.of("cluster.nic.", "cluster.network.", "cluster.nics_per_gpu", "cluster.gpus_per_nic");

    static Compilation of(Settings settings, Catalog catalog) {
        Map<String, Settings> jobs = new LinkedHashMap<>();
        settings.all().forEach(setting -> Catalog.jobOf(setting.key())
                .ifPresent(job -> jobs.computeIfAbsent(job, name -> ofJob(settings, name))));
        if (jobs.isEmpty()) {
            jobs.put("", settings);
        }
        List<Workload> workloads =
                jobs.values().stream().map(own -> checked(own, catalog)).toList();
        PlanBuilder builder = new PlanBuilder(settings);
        Iterator<Workload> workload = workloads.iterator();
        jobs.forEach((name, own) -> builder.add(name, workload.next(), own));
        Plan plan = builder.build();

        Set<Key<?>> used = new LinkedHashSet<>(settings.keysRead());
        Set<String> effective = new HashSet<>();
        used.forEach(key -> effective.add(key.name()));
        jobs.forEach((job, own) -> {
            for (Key<?> key : own.keysRead()) {
                String name = key.name().startsWith("workload.") ? Catalog.ofJob(job, key.name()) : key.name();
                effective.add(settings.setting(name).isPresent() ? name : key.name());
                used.add(key);
            }
        });
        used.removeIf(key -> cannotMatter(key.name(), plan, workloads));
        effective.removeIf(name -> cannotMatter(name, plan, workloads));
        return new Compilation(plan, List.copyOf(used), effective);
    }

    /** The settings of one of several workloads: its own keys over those under {@code workload}. */
    static Settings ofJob(Settings settings, String job) {
        return settings.with(settings.all().stream()
                .filter(setting -> Catalog.jobOf(setting.key()).equals(Optional.of(job)))
                .map(setting -> Setting.stated(Catalog.asSingle(setting.key()), setting.value()))
                .toList());
    }

    /** Finds the workload, and refuses a malformed value even where nothing would read it. */
    private static Workload checked(Settings settings, Catalog catalog) {
        Workload workload = settings.get(catalog.kind());
        for (Setting setting : settings.all()) {
            List<Key<?>> declared = catalog.declarations(setting.key());
            if (declared.isEmpty() || Catalog.jobOf(setting.key()).isPresent()) {
                continue;
            }
            Optional<Key<?>> key =
                    declared.size() == 1 ? Optional.of(declared.get(0)) : catalog.declaration(setting.key(), workload);
            if (key.isPresent()
                    && setting.value() instanceof Node.Sequence
                    && key.get().type().shape() != ValueType.Shape.LIST) {
                throw setting.value()
                        .origin()
                        .error(setting.key() + " takes one value here; to try several, list them under 'sweep'");
            }
            key.ifPresent(known -> known.parse(setting.value()));
        }
        return workload;
    }

    /** Hardware keys are all read to build the cluster, whether or not the plan touches that hardware. */
    private static boolean cannotMatter(String name, Plan plan, List<Workload> workloads) {
        return workloads.stream()
                        .allMatch(workload -> workload.ignores().stream().anyMatch(name::startsWith))
                || (plan.contexts().isEmpty() && NETWORK.stream().anyMatch(name::startsWith))
                || (plan.cluster().gpusPerDomain() == 1 && name.startsWith("cluster.interconnect."));
    }
}
