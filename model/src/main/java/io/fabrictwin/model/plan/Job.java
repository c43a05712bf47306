package io.fabrictwin.model.plan;

import io.fabrictwin.model.Api;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Time;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/**
 * One workload in a plan, and how its times become a row.
 *
 * <p>With round marks, a round lasts from the end of the one before. Without them the whole run is one round, which
 * ends when the job's lanes have finished and its rung WQEs have landed.
 *
 * @param facts cells known before any engine runs: ranks, bytes, backend and the workload's own
 * @param launch picoseconds that pass before the simulator starts the job's lanes
 * @param operations how many of what {@code time_us} reports are in one round: a stream's messages, say
 * @param busFactor nccl-tests' factor from algorithm to bus bandwidth; 0 where it has no meaning
 * @param milestones columns, in microseconds, by the index that milestone ops name
 * @param step present if the job is a step of training or inference
 * @param callsInLockStep whether no rank gains by starting or ending a call before its group does, and its streams hold only
 *     whole collectives and ops of its own. The simulator may then run each call as one flow
 */
@Api("of")
public record Job(
        Row facts,
        long launch,
        long operations,
        double busFactor,
        List<Column<Double>> milestones,
        Symmetry symmetry,
        Optional<StepSpec> step,
        boolean callsInLockStep,
        List<RateColumn> rates) {
    /** A column of GB/s beside {@code gb_per_s}, which divides these bytes by {@code time_us}. */
    public record RateColumn(Column<Double> column, double bytes) {}

    /** A job that moves {@code bytes} in a round; 0 where no size applies. */
    public static Job of(int ranks, long bytes) {
        Row facts = Row.EMPTY.with(Columns.RANKS, (long) ranks);
        return new Job(
                bytes > 0 ? facts.with(Columns.BYTES, bytes) : facts,
                0,
                1,
                0,
                List.of(),
                Symmetry.NONE,
                Optional.empty(),
                false,
                List.of());
    }

    public <T> Job with(Column<T> column, T value) {
        return new Job(
                facts.with(column, value),
                launch,
                operations,
                busFactor,
                milestones,
                symmetry,
                step,
                callsInLockStep,
                rates);
    }

    public Job withLaunch(long launch) {
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, callsInLockStep, rates);
    }

    public Job withOperations(long operations) {
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, callsInLockStep, rates);
    }

    public Job withBusFactor(double busFactor) {
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, callsInLockStep, rates);
    }

    public Job withMilestones(List<Column<Double>> milestones) {
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, callsInLockStep, rates);
    }

    public Job withSymmetry(Symmetry symmetry) {
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, callsInLockStep, rates);
    }

    public Job withStep(StepSpec spec) {
        return new Job(
                facts, launch, operations, busFactor, milestones, symmetry, Optional.of(spec), callsInLockStep, rates);
    }

    public Job withCallsInLockStep(boolean on) {
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, on, rates);
    }

    public Job withRate(Column<Double> column, double bytes) {
        List<RateColumn> more = Stream.concat(rates.stream(), Stream.of(new RateColumn(column, bytes)))
                .toList();
        return new Job(facts, launch, operations, busFactor, milestones, symmetry, step, callsInLockStep, more);
    }

    /** The row of an engine that has no time to report. */
    public Row row(String engine, Status status) {
        return facts.with(Columns.ENGINE, engine).with(Columns.STATUS, status);
    }

    /** The row for the median round's time, in picoseconds. */
    public Row row(String engine, Status status, double roundTime) {
        double micros = Time.toMicros(roundTime) / operations;
        Row row = row(engine, status).with(Columns.TIME_US, micros);
        Optional<Long> bytes = facts.find(Columns.BYTES);
        if (bytes.isEmpty() || micros == 0) {
            return row;
        }
        for (RateColumn rate : rates) {
            row = row.with(rate.column(), rate.bytes() / micros / 1e3);
        }
        double gbPerSecond = bytes.get() / micros / 1e3;
        row = row.with(Columns.GB_PER_S, gbPerSecond);
        return busFactor > 0 ? row.with(Columns.BUS_GB_PER_S, gbPerSecond * busFactor) : row;
    }
}
