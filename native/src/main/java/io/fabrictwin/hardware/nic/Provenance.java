package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.gpu.GpuInfo;
import io.fabrictwin.hardware.host.IbVariables;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.program.Connections;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.hardware.rank.Opened;
import io.fabrictwin.hardware.rank.PortCounter;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Memory;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

/** Says what a measurement ran on, and so how far it can be trusted: in cells, notes and telemetry. */
record Provenance(
        NicTransport transport,
        IbVariables variables,
        Survey survey,
        RankPlacement placement,
        SortedMap<Integer, Opened> opened,
        SortedMap<Integer, List<PortCounter>> losses) {
    private static final Column<String> POSTED_BY = Column.text("posted_by");
    private static final Column<String> POSTED_FROM = Column.text("posted_from");
    /** Under the key's name, so that `validate` simulates the buffers where they were. */
    private static final Column<String> MEMORY = Column.text("workload.memory");

    /** Under the key's name, so that `validate` simulates a proxy or a GPU that posts, with no library around it. */
    private static final Column<String> POSTER = Column.text(Transports.POSTER.name());

    private static final Column<String> DOORBELL_MODE = Column.text("doorbell_mode");
    private static final Column<String> PIPELINE_POLICY = Column.text("pipeline_policy");

    private static final Column<String> PORT = Column.text("port");
    private static final Column<Long> CREATION_ORDER = Column.count("creation_order");
    private static final Column<Long> MODELLED_PIPELINE = Column.count("modelled_pipeline");
    private static final Column<String> PIPELINE = Column.text("pipeline");
    private static final Column<String> COUNTER = Column.text("counter");
    private static final Column<Long> RISE = Column.count("rise");

    Row cells() {
        return survey.target().inKernels() ? withKernels(hostCells()) : hostCells();
    }

    private Row hostCells() {
        Row row = Row.EMPTY
                .with(Repeats.TRANSPORT, transport.toString())
                .with(POSTED_BY, "executor")
                .with(POSTED_FROM, "host")
                .with(MEMORY, Types.word(survey.usesGpu() ? Memory.GPU : Memory.HOST))
                .with(Repeats.HOSTS, (long) placement.hosts())
                .with(
                        DOORBELL_MODE,
                        emulatesDoorbells() ? "emulated" : transport == NicTransport.EFA ? "provider" : "chained");
        if (transport.isSoftware()) {
            row = row.with(Repeats.CAVEAT, "emulated on " + transport + ", so no evidence for the model of a NIC");
        } else if (emulatesDoorbells()) {
            row = row.with(Repeats.CAVEAT, "doorbells were emulated, so no evidence for their cost or for a hang");
        }
        if (survey.bindsPipelines()) {
            row = row.with(PIPELINE_POLICY, hasPipelines() ? "applied" : "not-applied");
        }
        List<PortCounter> resent = portCounters().stream()
                .filter(count -> RdmaPort.RETRANSMITS.contains(count.counter()))
                .toList();
        return resent.isEmpty()
                ? row
                : row.with(
                        Repeats.RETRANSMITS,
                        resent.stream().mapToLong(PortCounter::rise).sum());
    }

    private boolean emulatesDoorbells() {
        return transport.isSoftware()
                || (transport == NicTransport.EFA
                        && !survey.postsFromGpu()
                        && !opened.values().stream().allMatch(Opened::defers));
    }

    private boolean hasPipelines() {
        return opened.values().stream()
                .flatMapToLong(rank -> LongStream.of(rank.pipelines()))
                .anyMatch(pipeline -> pipeline != Op.NONE);
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        notes.add((survey.postsFromGpu()
                        ? "Our kernels wrote WQEs and rang, in queues from "
                        : survey.target().inKernels()
                                ? "Our kernels queued descriptors, and a proxy thread posted them through "
                                : "Our executor posted from a host thread, through ")
                + opened.values().iterator().next().summary() + ", with the buffers in "
                + (survey.usesGpu() ? "GPU" : "host") + " memory. These overheads are not a library's.");
        if (transport.isSoftware()) {
            notes.add(
                    "Doorbells are emulated on " + transport
                            + ": posts are held until the model's rules ring. That tests the runner, and is no evidence for the model.");
        } else if (opened.values().stream().anyMatch(rank -> !rank.pinned())) {
            notes.add(
                    "Some ranks were not pinned, as none of their cores is near their NIC. Let the launcher bind none: srun --cpu-bind=none, mpirun --bind-to none.");
        }
        if (!transport.isSoftware() && emulatesDoorbells()) {
            notes.add("Doorbells are emulated: without its direct data path, the efa provider deadlocks under FI_MORE."
                    + " Use libfabric 2.4 or later, and leave FI_EFA_USE_DATA_PATH_DIRECT unset.");
        }
        if (transport == NicTransport.VERBS
                && !variables.orEnvironment().choosesQueue()
                && Set.of(Nic.Family.IONIC, Nic.Family.GENERIC)
                        .contains(survey.plan().cluster().nic().family())) {
            notes.add(IbVariables.DEFAULT_QUEUE_WARNING);
        }
        if (survey.bindsPipelines() && !hasPipelines()) {
            notes.add("The pipeline policy did not apply: this device has no pipelines to bind queue pairs to.");
        }
        if (placement.isOneHost() && Footprint.of(survey).byNode().size() > 1) {
            notes.add("All of the study's nodes shared one host.");
        }
        if (placement.isCrowded()) {
            notes.add("Ranks outnumbered the cores, so these times include waiting for one.");
        }
        if (survey.target().inKernels()) {
            notes.addAll(kernelNotes());
        }
        return notes;
    }

    private Row withKernels(Row host) {
        Row row = host.with(POSTER, Types.word(Transports.Poster.KERNELS))
                .with(POSTED_BY, survey.postsFromGpu() ? "kernel" : "proxy")
                .with(POSTED_FROM, survey.postsFromGpu() ? "gpu" : "host")
                .with(gpuCells());
        if (survey.postsFromGpu()) {
            row = row.with(DOORBELL_MODE, "gpu");
        } else if (survey.emulatesGpuDoorbells()) {
            row = row.with(DOORBELL_MODE, "emulated");
        }
        return row;
    }

    private List<String> kernelNotes() {
        List<String> notes = new ArrayList<>();
        if (survey.emulatesGpuDoorbells()) {
            notes.add("This device has no send queue for a GPU, so blocks rang a doorbell in host memory and the proxy"
                    + " posted what it covered. That tests the protocol, and does not time GPU-direct puts.");
        }
        if (gpuCells().get(Repeats.RANKS_PER_GPU) > 1) {
            notes.add("Ranks shared a GPU as processes, which take turns on it, so these times are not a cluster's.");
        }
        return notes;
    }

    private Row gpuCells() {
        SortedMap<Integer, GpuInfo> gpus = new TreeMap<>();
        opened.forEach((rank, devices) -> gpus.put(rank, devices.gpu()));
        return placement.gpuCells(gpus);
    }

    /** Ranks that share a port each saw its counters, over much the same time. */
    private List<PortCounter> portCounters() {
        Map<List<String>, Long> rises = new LinkedHashMap<>();
        losses.forEach((rank, counts) -> counts.forEach(count -> rises.merge(
                List.of(placement.hostOf(rank) + " " + count.port(), count.counter()), count.rise(), Math::max)));
        return rises.entrySet().stream()
                .map(rise -> new PortCounter(rise.getKey().get(0), rise.getKey().get(1), rise.getValue()))
                .toList();
    }

    /** The rows of telemetry.csv: each queue pair's end, and each port's loss counters. */
    List<Row> counters() {
        List<Row> rows = new ArrayList<>();
        opened.forEach((rank, devices) -> {
            List<Connections.Link> links = survey.part(rank).connections().links();
            IntStream.range(0, links.size())
                    .filter(i -> links.get(i).context() != Connections.BARRIER)
                    .forEach(i -> rows.add(queuePair(rank, links.get(i), devices, i)));
        });
        portCounters()
                .forEach(count -> rows.add(Row.EMPTY
                        .with(Telemetry.KIND, "port-counter")
                        .with(Telemetry.RESOURCE, count.port())
                        .with(COUNTER, count.counter())
                        .with(RISE, count.rise())));
        return rows;
    }

    private Row queuePair(int rank, Connections.Link link, Opened devices, int index) {
        Row row = Row.EMPTY
                .with(Telemetry.KIND, "queue-pair")
                .with(
                        Telemetry.RESOURCE,
                        "rank " + rank + " "
                                + survey.plan().contexts().get(link.context()).name() + (link.sends() ? " to" : " from")
                                + " rank " + link.peer())
                .with(
                        PORT,
                        devices.ports().isEmpty()
                                ? transport.toString()
                                : placement.hostOf(rank) + " " + devices.ports().get(link.nic()))
                .with(CREATION_ORDER, link.end().creationOrder())
                .with(MODELLED_PIPELINE, (long) link.end().pipeline());
        long pipeline = devices.pipelines()[index];
        return row.with(PIPELINE, pipeline == Op.NONE ? "unknown" : String.valueOf(pipeline));
    }
}
