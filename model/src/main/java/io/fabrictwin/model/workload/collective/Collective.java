package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.Backend;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.Workload;
import io.fabrictwin.model.workload.WorkloadKeys;
import java.util.List;
import java.util.Optional;

/** One call of an NCCL or RCCL collective on fp32 elements, out of place, over every rank of the cluster. */
public final class Collective implements Workload {
    public static final Column<String> ALGORITHM = Column.text("algorithm");
    public static final Column<String> PROTOCOL = Column.text("protocol");
    public static final Column<Long> CHANNELS = Column.count("channels");

    @Override
    public String kind() {
        return "collective";
    }

    @Override
    public List<Key<?>> keys() {
        return CollectiveKeys.all();
    }

    @Override
    public void compile(Settings settings, PlanBuilder plan) {
        Call call = Call.from(settings, plan.cluster());
        plan.repeat(settings.get(WorkloadKeys.ROUNDS));
        Job job = Job.of(call.ranks(), call.bytes())
                .withLaunch(settings.get(CollectiveKeys.LAUNCH))
                .withBusFactor(call.operation().busFactor(call.ranks()));
        if (call.library() == Library.NONE
                && call.spansNodes()
                && call.channels() == 1
                && plan.cluster().nicsPerNode() > plan.cluster().nicsPerGpu()
                && !call.operation().isPointToPoint()) {
            plan.note(
                    "The profile names no collective library, so there is one channel, through one GPU's NICs a node; NCCL_MIN_NCHANNELS sets up more.");
        }
        Tuner tuner = new Tuner(call, plan);
        if (call.ranks() == 1) {
            long bytes = Part.of(call.bytes()).bytes();
            int input = plan.buffer("input", bytes);
            int output = plan.buffer("output", bytes);
            int index = plan.job(job);
            plan.lanes(rank -> List.of(ownCopy(rank, index, input, output, bytes)));
        } else if (call.operation().isPointToPoint() || tuner.gathersDirectly()) {
            Exchange exchange = new Exchange(call, plan);
            String name = call.operation().isPointToPoint() ? "P2P" : "Direct";
            add(plan, named(job, name, exchange.protocol(), exchange.channels()), exchange.backend(), exchange);
        } else {
            Choice choice = tuner.choose();
            Rings rings = new Rings(call.cluster());
            Channels channels = new Channels(call, choice, rings, plan);
            Schedule schedule =
                    switch (choice.algorithm()) {
                        case RING ->
                            call.operation().isRooted()
                                    ? new ChainSchedule(call, choice, rings, channels, plan)
                                    : new RingSchedule(call, choice, rings, channels, plan);
                        case TREE -> new TreeSchedule(call, choice, rings, channels, plan);
                        case NVLS, NVLS_TREE -> new SwitchSchedule(call, choice, channels, plan);
                    };
            add(
                    plan,
                    named(job, choice.algorithm().toString(), choice.protocol(), choice.channels()),
                    channels.backend(),
                    schedule);
        }
    }

    private static Job named(Job job, String algorithm, Protocol protocol, long channels) {
        return job.with(ALGORITHM, algorithm)
                .with(PROTOCOL, protocol.toString())
                .with(CHANNELS, channels);
    }

    private static void add(PlanBuilder plan, Job job, Optional<Backend> backend, Schedule schedule) {
        Job whole =
                backend.map(name -> job.with(Columns.BACKEND, name.toString())).orElse(job);
        int index = plan.job(whole.withSymmetry(schedule.symmetry()));
        plan.lanes(rank -> schedule.lanes(rank, index));
    }

    static Lane ownCopy(int rank, int job, int input, int output, long bytes) {
        return Lane.of("own copy", job, Script.of(op -> op.copy()
                .from(rank, input, 0, bytes)
                .into(rank, output, 0, bytes)));
    }
}
