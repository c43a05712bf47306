package io.fabrictwin.model.study;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.model.workload.custom.CustomCollective;
import io.fabrictwin.model.workload.gin.GinPut;
import io.fabrictwin.model.workload.moe.Moe;
import io.fabrictwin.model.workload.program.Program;
import io.fabrictwin.model.workload.putstream.PutStream;
import io.fabrictwin.model.workload.step.ModelStep;
import io.fabrictwin.model.workload.stream.PingPong;
import io.fabrictwin.model.workload.stream.Streaming;
import io.fabrictwin.model.workload.trace.TraceReplay;
import io.fabrictwin.model.workload.weightsync.WeightSync;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Every workload and every key that a study may name. */
public final class Catalog {
    public static final Key<String> NAME = Key.of("name", Types.TEXT, "The study's name, by default the file's.");
    public static final Key<String> PROFILE =
            Key.of("cluster.profile", Types.PATH, "A built-in profile's name, or a profile's file.");
    static final String KIND = "workload.kind";
    /** Under this, each named workload of several has the keys of {@code workload}. */
    static final String SEVERAL = "workloads";

    private static final Catalog BUILT_IN = new Catalog(List.of(
            new GinPut(),
            new PutStream(),
            new CustomCollective(),
            new Collective(),
            new WeightSync(),
            new ModelStep(),
            new Moe(),
            new TraceReplay(),
            new Streaming(),
            new PingPong(),
            new Program()));

    private static final Set<String> OF_THE_JOB =
            Set.of(PROFILE.name(), Cluster.NODES.name(), Cluster.GPUS_PER_NODE.name());

    private final List<Workload> workloads;
    private final Key<Workload> kind;
    private final List<Key<?>> common;
    private final Map<String, List<Key<?>>> byLowerName = new LinkedHashMap<>();

    private Catalog(List<Workload> workloads) {
        this.workloads = workloads;
        kind = Key.of(KIND, Types.choice(workloads, Workload::kind), "What the cluster does.");
        List<Key<?>> own = List.of(NAME, PROFILE, kind);
        common = Stream.of(own, Noise.KEYS, Cluster.keys(), Transports.keys(), WorkloadKeys.KEYS)
                .flatMap(List::stream)
                .toList();
        Stream.concat(common.stream(), workloads.stream().flatMap(workload -> workload.keys().stream()))
                .forEach(key -> byLowerName
                        .computeIfAbsent(key.name().toLowerCase(Locale.ROOT), name -> new ArrayList<>())
                        .add(key));
    }

    public static Catalog builtIn() {
        return BUILT_IN;
    }

    public Catalog with(Workload workload) {
        return new Catalog(
                Stream.concat(Stream.of(workload), workloads.stream()).toList());
    }

    /** Whether a key says what the cluster is like. The size of a job and the choice of a profile belong to a study. */
    public static boolean describesCluster(String key) {
        return key.startsWith("cluster.") && !OF_THE_JOB.contains(key);
    }

    public List<Workload> workloads() {
        return workloads;
    }

    public Key<Workload> kind() {
        return kind;
    }

    /** The keys that belong to no one workload. */
    public List<Key<?>> commonKeys() {
        return common;
    }

    /** Every key of this name, in any letter case: workloads may each give a name their own type. */
    public List<Key<?>> declarations(String name) {
        return byLowerName.getOrDefault(asSingle(name).toLowerCase(Locale.ROOT), List.of());
    }

    /** The key of this name as a workload reads it, if it can read it. */
    public Optional<Key<?>> declaration(String name, Workload workload) {
        List<Key<?>> declared = declarations(name);
        return declared.stream().filter(workload.keys()::contains).findFirst().or(() -> declared.stream()
                .filter(common::contains)
                .findFirst());
    }

    public List<String> names() {
        return byLowerName.values().stream().map(keys -> keys.get(0).name()).toList();
    }

    /** Whether a key says how the work is done, rather than what the work or the cluster is. */
    public static boolean isChoice(String key) {
        return Stream.of("policy.", "env.", "workload.layout.", "workload.micro_batch", "workload.recompute")
                .anyMatch(key::startsWith);
    }

    public boolean is(String name, Key.Purpose purpose) {
        return declarations(name).stream().anyMatch(key -> key.purpose() == purpose);
    }

    boolean isSection(String name) {
        String prefix = asSingle(name).toLowerCase(Locale.ROOT) + ".";
        return name.equalsIgnoreCase(SEVERAL) || byLowerName.keySet().stream().anyMatch(key -> key.startsWith(prefix));
    }

    /** The name among several workloads that a key belongs to: {@code workloads.puts.bytes} gives {@code puts}. */
    static Optional<String> jobOf(String name) {
        return name.regionMatches(true, 0, SEVERAL + ".", 0, SEVERAL.length() + 1)
                ? Optional.of(name.split("\\.", 3)[1])
                : Optional.empty();
    }

    /** {@code workloads.puts.bytes} as its workload reads it: {@code workload.bytes}. */
    static String asSingle(String name) {
        return jobOf(name)
                .map(job -> "workload" + name.substring(SEVERAL.length() + 1 + job.length()))
                .orElse(name);
    }

    static String ofJob(String job, String single) {
        return SEVERAL + "." + job + single.substring("workload".length());
    }
}
