package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeLibrary;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.method.RankReport;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.method.RunOutcome;
import io.fabrictwin.hardware.program.LeadingRounds;
import io.fabrictwin.hardware.program.PlanLowering;
import io.fabrictwin.hardware.program.RunTarget;
import io.fabrictwin.hardware.program.RunTarget.Kernel;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Size;
import java.time.Duration;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** Executes plans that need no NIC on this host's GPUs, all ranks from one process. One plan runs at a time. */
public final class GpuEngine implements Engine {
    /** Ranks that share a GPU each need one of its hardware queues. */
    private static final int MOST_RANKS = 16;

    /** An idle GPU needs about this long to raise its clocks. */
    private static final Duration WARM_UP = Duration.ofMillis(30);

    private final NativeLibrary library;
    private final Duration timeout;
    private final Kernel kernel;
    private final List<GpuInfo> devices;

    /**
     * @param timeout how long no lane may progress before the run ends as a hang
     * @param rivals every plan that will be compared. They get the specialised kernel only if it suits them all
     * @throws HostException if this host has no such GPU
     */
    public GpuEngine(NativeLibrary library, Duration timeout, Stream<Plan> rivals) {
        this.library = library;
        this.timeout = timeout;
        devices = devicesOf(library);
        kernel = rivals.allMatch(this::specialises) ? Kernel.SPECIALISED : Kernel.INTERPRETER;
    }

    /**
     * A line for each GPU.
     *
     * @throws HostException if there is none
     */
    public static List<String> devices(BackEnd backEnd) {
        return devicesOf(backEnd.load()).stream()
                .map(device -> device.pciAddress() + " " + device.name() + ", " + Size.format(device.memory()))
                .toList();
    }

    private static List<GpuInfo> devicesOf(NativeLibrary library) {
        return library.call("gpu_devices", new Request()).list(GpuInfo::read);
    }

    private boolean specialises(Plan plan) {
        Survey survey = survey(plan, Kernel.SPECIALISED, LeadingRounds.of(plan).fewest());
        IntFunction<long[]> programs = PlanLowering.lower(survey);
        return survey.parts().stream()
                .allMatch(part -> library.call("gpu_specialises", new Request().append(programs.apply(part.rank())))
                        .flag());
    }

    private static Survey survey(Plan plan, Kernel kernel, LeadingRounds rounds) {
        Survey survey = new Survey(plan, RunTarget.node(kernel), rounds);
        if (survey.parts().stream().anyMatch(part -> part.layout().hostBytes() > 0)) {
            throw new BadInputException("workload.memory: kernels work on GPU memory; set it to gpu");
        }
        int last = survey.parts().get(survey.parts().size() - 1).rank();
        if (last >= MOST_RANKS || !plan.cluster().canLoadStore(0, last)) {
            throw new BadInputException("the plan uses rank " + last + ", and one process runs up to " + MOST_RANKS
                    + " ranks of one node; lower cluster.nodes or cluster.gpus_per_node, or use a NIC transport");
        }
        return survey;
    }

    @Override
    public String name() {
        return Repeats.ENGINE;
    }

    @Override
    public synchronized Outcome evaluate(Plan plan) {
        Survey survey = survey(plan, kernel, LeadingRounds.of(plan));
        List<Survey.Part> parts = survey.parts();
        int gpus = Math.min(devices.size(), parts.size());
        IntFunction<long[]> programs = PlanLowering.lower(survey);
        Request request =
                new Request().word(timeout.toNanos()).word(WARM_UP.toNanos()).word(survey.runs());
        request.list(parts, part -> request.word(parts.indexOf(part) % gpus).words(programs.apply(part.rank())));
        Reply reply = library.call("gpu_measure", request);
        SortedMap<Integer, RankReport> reports = new TreeMap<>();
        parts.forEach(part -> reports.put(part.rank(), RankReport.read(reply)));
        String device = devices.get(0).name();
        Row cells = Row.EMPTY
                .with(Repeats.DEVICE, device)
                .with(Repeats.GPUS, (long) gpus)
                .with(Repeats.RANKS_PER_GPU, (parts.size() + gpus - 1L) / gpus);
        String note = gpus == parts.size()
                ? "Each rank has its own " + device + "."
                : "Ranks share a GPU (" + device + ") as streams, so these are not the times of links between GPUs.";
        return new RunOutcome(survey, reports, timeout).outcome(cells, List.of(note), List.of());
    }
}
