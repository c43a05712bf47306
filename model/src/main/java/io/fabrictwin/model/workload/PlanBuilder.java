package io.fabrictwin.model.workload;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.plan.Attachment;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Buffer;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.StreamProgram;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.policy.BackendChoice;
import io.fabrictwin.model.policy.ChannelIds;
import io.fabrictwin.model.policy.Connection;
import io.fabrictwin.model.policy.DerivedWiring;
import io.fabrictwin.model.policy.Peers;
import io.fabrictwin.model.policy.PipelineBinding;
import io.fabrictwin.model.policy.SoftwareCosts;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Columns;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Collects what workloads add, handing out indices, so that several workloads can share one plan. */
@Api({"ranks", "job", "buffer", "flag", "ginContext", "lanes", "repeat", "note"})
public final class PlanBuilder {
    private final Settings shared;
    private final Cluster cluster;
    private final List<Job> jobs = new ArrayList<>();
    private final List<Buffer> buffers = new ArrayList<>();
    private final List<String> flags = new ArrayList<>();
    private final List<Connection> connections = new ArrayList<>();
    private final List<Context> contexts = new ArrayList<>();
    private final List<IntFunction<List<Lane>>> lanes = new ArrayList<>();
    private final List<StreamProgram> programs = new ArrayList<>();
    private final List<DerivedWiring.Source> sources = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final List<Attachment> attachments = new ArrayList<>();
    private Settings settings;
    private String jobName = "";
    private int connectedContexts;
    private int ginContexts;
    private int repeats = 1;

    public PlanBuilder(Settings settings) {
        this.shared = settings;
        this.settings = settings;
        this.cluster = Cluster.from(settings);
    }

    public Cluster cluster() {
        return cluster;
    }

    public int ranks() {
        return cluster.ranks();
    }

    /** Compiles one of several workloads that run at once, with settings of its own. */
    public void add(String name, Workload workload, Settings own) {
        jobName = name;
        settings = own;
        workload.compile(own, this);
        settings = shared;
    }

    /** Returns the index that the job's lanes carry. */
    public int job(Job job) {
        jobs.add(job.with(Columns.JOB, jobName));
        return jobs.size() - 1;
    }

    /** A buffer of one size on every rank, where {@code workload.memory} says. */
    public int buffer(String name, long bytes) {
        return buffer(new Buffer(name, settings.get(WorkloadKeys.MEMORY), rank -> bytes, false));
    }

    public int buffer(Buffer buffer) {
        buffers.add(buffer);
        return buffers.size() - 1;
    }

    /** A signal or counter on every rank, named as a finding should name it: "signal ready". */
    public int flag(String name) {
        return flags(1, index -> name);
    }

    /** Consecutive flags; returns the first. */
    public int flags(int count, IntFunction<String> name) {
        int first = flags.size();
        IntStream.range(0, count).mapToObj(name).forEach(flags::add);
        return first;
    }

    /** Makes a connection after all earlier ones. Returns the first of its contexts, one for each queue pair. */
    public int connect(Connection connection) {
        int first = contexts.size();
        connections.add(connection);
        for (int qp = 0; qp < connection.queuePairs(); qp++) {
            String name = connection.name() + (connection.queuePairs() > 1 ? " qp " + qp : "");
            contexts.add(new Context(
                    name,
                    connection.role(),
                    connection.channelId(),
                    connection.nicSlot() % cluster.nicsPerGpu(),
                    connection.transport()));
            sources.add(new DerivedWiring.Source(connectedContexts++, DerivedWiring.Use.FORWARD));
        }
        return first;
    }

    /** A context on which a receiver answers its sender, on the queue pairs of a connected one. */
    public int reply(int context, String name, Transport transport) {
        return derive(context, name, transport, DerivedWiring.Use.REPLY);
    }

    /** A context from a rank to itself, on the NIC of a connected one. */
    public int loopback(int context, String name, Transport transport) {
        return derive(context, name, transport, DerivedWiring.Use.LOOPBACK);
    }

    private int derive(int context, String name, Transport transport, DerivedWiring.Use use) {
        Context base = contexts.get(context);
        contexts.add(new Context(name, base.role(), base.channelId(), base.nicSlot(), transport));
        sources.add(new DerivedWiring.Source(sources.get(context).context(), use));
        return contexts.size() - 1;
    }

    /** The transport of GIN contexts, with a note of the backend chosen. */
    public Transport ginTransport() {
        return Transports.gin(settings, cluster.nic(), noted("GIN", BackendChoice.gin(settings, cluster.nic())));
    }

    /** The transport of ordinary NET channels, with a note of the backend chosen. */
    public Transport netTransport() {
        return Transports.net(settings, cluster.nic(), noted("NET", BackendChoice.net(settings, cluster.nic())));
    }

    private Backend noted(String traffic, BackendChoice choice) {
        note(traffic + " backend: " + choice.backend() + " (" + choice.reason() + ").");
        return choice.backend();
    }

    /** Connects one GIN context to every rank, on the backend that the study's policies choose. */
    public int ginContext() {
        return ginContexts(1, ginTransport());
    }

    /** Connects consecutive GIN contexts to every rank, with ids from the process-wide counter. Returns the first. */
    public int ginContexts(int count, Transport transport) {
        int first = contexts.size();
        ChannelIds ids = settings.get(ChannelIds.KEY);
        for (int i = 0; i < count; i++) {
            connect(new Connection(
                    "context " + ginContexts,
                    Context.Role.GIN,
                    ids.idOf(ginContexts),
                    i,
                    1,
                    false,
                    transport,
                    Peers.everyone(cluster.ranks())));
            ginContexts++;
        }
        return first;
    }

    /** Adds lanes, made on demand for each rank. The function must not read settings. */
    public void lanes(IntFunction<List<Lane>> lanesByRank) {
        lanes.add(lanesByRank);
    }

    /** Adds a job's streams of library calls, and the lanes that they are lowered to. */
    public void program(StreamProgram program) {
        programs.add(program);
    }

    /** Runs the whole plan this often, from the start each time. Of several workloads' wishes the largest wins. */
    public void repeat(int times) {
        repeats = Math.max(repeats, times);
    }

    /** A sentence for the log and the report, on what was chosen or assumed. */
    public void note(String sentence) {
        notes.add(sentence);
    }

    public void attach(Attachment attachment) {
        attachments.add(attachment);
    }

    public Plan build() {
        boolean byExecutor = settings.get(Transports.POSTER) != Transports.Poster.LIBRARY;
        List<Job> launched = jobs.stream()
                .map(job -> byExecutor ? job.withLaunch(settings.get(SoftwareCosts.EXECUTOR_ROUND)) : job)
                .toList();
        List<IntFunction<List<Lane>>> own = List.copyOf(lanes);
        PipelineBinding binding = new PipelineBinding(settings, cluster, connections);
        binding.assumption().ifPresent(notes::add);
        return new Plan(
                cluster,
                launched,
                List.copyOf(buffers),
                List.copyOf(flags),
                List.copyOf(contexts),
                new DerivedWiring(cluster, List.copyOf(contexts), List.copyOf(sources), binding),
                rank -> own.stream()
                        .flatMap(source -> source.apply(rank).stream())
                        .toList(),
                List.copyOf(programs),
                repeats,
                Noise.from(settings, cluster.ranks()),
                byExecutor,
                List.copyOf(notes),
                List.copyOf(attachments));
    }
}
