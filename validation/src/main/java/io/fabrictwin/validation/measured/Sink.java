package io.fabrictwin.validation.measured;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Status;
import io.fabrictwin.model.units.Numbers;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/** Collects what the readers find in one file, and fills in the cells that follow from others. */
final class Sink {
    private static final int MOST_ROWS = 1_000_000;
    /** A mean of rates is not quite the rate of a mean time. */
    private static final double AGREEMENT = 0.02;

    private final Path file;
    private final List<Measurement> rows = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private final Set<String> warnings = new LinkedHashSet<>();

    Sink(Path file) {
        this.file = file;
    }

    Origin at(int line) {
        return new Origin(file.toString(), line);
    }

    void add(Measurement measurement) {
        if (rows.size() == MOST_ROWS) {
            throw measurement
                    .origin()
                    .error("the file is past the limit of " + Numbers.grouped(MOST_ROWS) + " rows; split it");
        }
        rows.add(measurement.with(this::completed));
    }

    private Row completed(Row given) {
        Row row = Row.EMPTY
                .with(Columns.ARM, Measurement.DEFAULT_ARM)
                .with(Columns.STATUS, Status.OK)
                .with(given)
                .with(Columns.ENGINE, Measurements.ENGINE);
        if (row.find(Measurement.SOURCE).isEmpty()) {
            row = row.with(Measurement.SOURCE, file.toString());
        }
        long bytes = row.find(Columns.BYTES).orElse(0L);
        Optional<Double> time = row.find(Columns.TIME_US);
        Optional<Double> rate = row.find(Columns.GB_PER_S);
        if (bytes > 0 && time.isPresent() && rate.isEmpty()) {
            return row.with(Columns.GB_PER_S, bytes / time.get() / 1e3);
        }
        return bytes > 0 && rate.isPresent() && time.isEmpty()
                ? row.with(Columns.TIME_US, bytes / rate.get() / 1e3)
                : row;
    }

    /** Adds a table's rows. With a caveat, each carries it and the file gets a warning. */
    void addAll(List<Measurement> table, String caveat) {
        if (!caveat.isEmpty() && !table.isEmpty()) {
            warn(table.get(table.size() - 1).origin(), caveat);
        }
        table.forEach(measurement -> add(measurement.with(row -> row.with(Measurement.CAVEAT, caveat))));
    }

    /** Warns if a row's time and its bandwidth, in GB/s, are further apart than their rounding explains. */
    void checkAgreement(Origin origin, long bytes, Printed micros, Printed bandwidth) {
        double implied = bytes / micros.value() / 1e3;
        if (bytes > 0 && !bandwidth.admits(implied, AGREEMENT + micros.step() / 2 / micros.value())) {
            warn(
                    origin,
                    "this row's time and bandwidth disagree: " + bytes + " bytes in " + Numbers.plain(micros.value(), 4)
                            + " us are " + Numbers.plain(implied, 4) + " GB/s, not "
                            + Numbers.plain(bandwidth.value(), 4)
                            + "; check their units, since only one of them is used");
        }
    }

    void note(String clause) {
        notes.add(file + ": " + clause + ".");
    }

    void warn(Origin origin, String clause) {
        warnings.add(origin + ": " + clause);
    }

    Measurements finish() {
        if (rows.isEmpty() && !warnings.isEmpty()) {
            throw new BadInputException(warnings.iterator().next() + "; nothing else in the file is a measurement");
        }
        if (rows.isEmpty()) {
            throw at(0).error(
                            "no measurements found; give the output of nccl-tests, rccl-tests, perftest, fabtests, OSU, DeepEP or mori,"
                                    + " or a table with rows under a header that has a time_us or gb_per_s column");
        }
        rows.stream()
                .filter(Measurement::isSimulated)
                .findFirst()
                .ifPresent(
                        row -> warn(
                                row.origin(),
                                "these rows came from the simulator and were not measured, so agreement with them proves nothing"));
        return new Measurements(List.copyOf(rows), List.copyOf(notes), List.copyOf(warnings));
    }
}
