package io.fabrictwin.hardware.gpu;

import io.fabrictwin.hardware.bridge.Library;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.method.Samples;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.plan.Job;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Finding;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Optional;
import java.util.stream.IntStream;

/** One plan's run on the GPUs: a pass that logs every result and is compared with the reference, then timed passes. */
final class Trial {
    private static final Column<String> DEVICE = Column.text("device");
    private static final Column<Long> GPUS = Column.count("gpus");
    private static final Column<Long> RANKS_PER_GPU = Column.count("ranks_per_gpu");

    /** An idle GPU needs about this long to raise its clocks. */
    private static final Duration WARM_UP = Duration.ofMillis(30);

    private final Library library;
    private final Survey survey;
    private final Plan plan;
    private final String device;
    private final int gpus;
    private final List<String> notes = new ArrayList<>();
    private final List<Tally> tallies;
    private final List<List<Long>> roundNanos;
    private Optional<Finding> hang = Optional.empty();

    Trial(Library library, List<GpuEngine.Device> devices, Survey survey) {
        this.library = library;
        this.survey = survey;
        plan = survey.plan();
        device = devices.get(0).name();
        gpus = Math.max(1, Math.min(devices.size(), survey.ranks()));
        tallies = plan.jobs().stream().map(job -> new Tally(plan)).toList();
        roundNanos =
                plan.jobs().stream().<List<Long>>map(job -> new ArrayList<>()).toList();
    }

    Outcome run() {
        notes.add(
                gpus >= survey.ranks()
                        ? "Each rank has its own " + device + "."
                        : "Ranks share a GPU (" + device
                                + ") as streams, so these are not the times of links between GPUs.");
        check();
        if (hang.isEmpty()) {
            time();
        }
        return outcome();
    }

    private void check() {
        Program program = Program.of(survey, survey.checkedRounds(), true);
        Layout layout = program.layout();
        requireHeap((long) layout.ranks() * layout.dataBytes());
        List<ByteBuffer> logs;
        try (Session session = new Session(library, program, gpus)) {
            if (replay(program, session).isEmpty()) {
                return;
            }
            logs = IntStream.range(0, layout.ranks()).mapToObj(session::log).toList();
        }
        new Reference(program, (lane, copy, leg, memory) -> tallies.get(
                                lane.lane().job())
                        .compare(
                                lane,
                                copy,
                                slice(memory, copy.source().offset(leg), copy.bytes()),
                                slice(
                                        logs.get(lane.rank()),
                                        copy.target().offset(leg) - layout.logStart(),
                                        copy.bytes())))
                .run();
        notes.add("A run meets only a few orders, so `ok` here is no proof: `twin check` tries them all.");
        if (survey.checkedRounds() < survey.rounds()) {
            notes.add(
                    "A long run has only its first rounds compared with the CPU reference, and not what follows its last; checked_elements says how much.");
        }
    }

    private static ByteBuffer slice(ByteBuffer memory, int offset, int bytes) {
        return memory.slice(offset, bytes).order(ByteOrder.nativeOrder());
    }

    private static void requireHeap(long bytes) {
        if (bytes > Runtime.getRuntime().maxMemory() / 2) {
            throw new HostException("the CPU reference needs " + Size.format(bytes)
                    + "; raise the JVM's heap, as with TWIN_JAVA_OPTS=-Xmx" + (2 * bytes / Size.GIB + 1) + "g");
        }
    }

    private void time() {
        Program program = Program.of(survey, survey.timedRounds(), false);
        long wanted = (long) Math.max(1, survey.rounds()) * plan.repeats();
        long replays = survey.rounds() == 0 ? wanted : (wanted + survey.timedRounds() - 1) / survey.timedRounds();
        try (Session session = new Session(library, program, gpus)) {
            long warmAt = System.nanoTime() + WARM_UP.toNanos();
            do {
                replay(program, session);
            } while (hang.isEmpty() && System.nanoTime() - warmAt < 0);
            for (long done = 0; done < replays && hang.isEmpty(); done++) {
                replay(program, session)
                        .ifPresent(replay -> record(replay, survey.rounds() == 0 ? Long.MAX_VALUE : wanted));
            }
            notes.add("Blocks had up to " + session.threads()
                    + " threads, the most with which every lane is resident at once.");
        }
    }

    /** Empty if it hung. */
    private Optional<Replay> replay(Program program, Session session) {
        Replay replay = new Replay(program, session.replay());
        hang = replay.hang(plan);
        return hang.isPresent() ? Optional.empty() : Optional.of(replay);
    }

    private void record(Replay replay, long most) {
        for (int job = 0; job < roundNanos.size(); job++) {
            List<Long> rounds = roundNanos.get(job);
            Arrays.stream(replay.roundNanos(job, gpus))
                    .limit(most - rounds.size())
                    .forEach(rounds::add);
        }
    }

    private Outcome outcome() {
        List<Row> rows = new ArrayList<>();
        List<Row> samples = new ArrayList<>();
        List<Finding> findings = new ArrayList<>();
        Row host = Row.EMPTY
                .with(DEVICE, device)
                .with(GPUS, (long) gpus)
                .with(RANKS_PER_GPU, (survey.ranks() + gpus - 1L) / gpus);
        for (int index = 0; index < tallies.size(); index++) {
            Job job = plan.jobs().get(index);
            Optional<Finding> race = tallies.get(index).finding();
            race.ifPresent(findings::add);
            Status status = race.or(() -> hang).map(Finding::status).orElse(Status.OK);
            List<Long> rounds = hang.isPresent() ? List.of() : roundNanos.get(index);
            Row row = rounds.isEmpty()
                    ? job.row(Repeats.ENGINE, status)
                    : job.row(
                            Repeats.ENGINE,
                            status,
                            Samples.median(rounds.stream().mapToDouble(Long::doubleValue)) * Time.NS);
            rows.add(row.with(host).with(tallies.get(index).cells()));
            for (int round = 0; round < rounds.size(); round++) {
                samples.add(Samples.row(index, round, Time.toMicros((double) rounds.get(round) * Time.NS)));
            }
        }
        hang.ifPresent(findings::add);
        return new Outcome(rows, findings, notes, Telemetry.NONE, samples);
    }
}
