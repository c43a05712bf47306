package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.workload.WorkloadKeys;
import io.fabrictwin.model.workload.collective.CollectiveKeys;
import io.fabrictwin.validation.measured.Measurement;
import io.fabrictwin.validation.measured.Measurements;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Lays each measured row over its arm of a study. */
final class Pairer {
    private final Study study;
    private final List<Measurement> measured;
    private final Selection selection;
    private final Remarks remarks;
    private final Arms arms;
    private final Arguments arguments;
    /** The keys for which the study's sweep has more than one value. */
    private final List<String> open;

    private final Map<Row, Point> points = new HashMap<>();

    Pairer(Study study, Measurements measurements, Selection selection) {
        this.study = study;
        this.selection = selection;
        measured = measurements.rows();
        remarks = new Remarks(measurements);
        arms = new Arms(study, selection.arms());
        arguments = new Arguments(study, measured, remarks);
        open = study.sweptKeys().stream()
                .filter(key -> Cells.values(study, key).size() > 1)
                .toList();
    }

    Pairing pair() {
        if (measured.size() > Limits.SWEEP_POINTS) {
            throw measured.get(Limits.SWEEP_POINTS)
                    .origin()
                    .error("the measurements are past the limit of " + Numbers.grouped(Limits.SWEEP_POINTS)
                            + " rows to compare; give fewer");
        }
        SeriesNames series = new SeriesNames(measured);
        List<MeasuredPoint> rows = new ArrayList<>();
        for (int i = 0; i < measured.size(); i++) {
            Measurement row = measured.get(i);
            Optional<Point> arm = arms.of(row);
            if (arm.isEmpty()) {
                remarks.skip(row, "by --arm");
            } else if (isWanted(row)) {
                WorkMeter.part(i, measured.size(), () -> pair(row, arm.get(), series))
                        .ifPresent(rows::add);
            }
        }
        arguments.review(rows.stream().map(MeasuredPoint::point).distinct().toList());
        return remarks.finish(study.name(), rows);
    }

    private boolean isWanted(Measurement row) {
        Optional<Long> bytes = row.row().find(Columns.BYTES);
        if (bytes.isPresent() && !selection.admits(bytes.get())) {
            remarks.skip(row, "by --min-bytes or --max-bytes");
            return false;
        }
        if (bytes.equals(Optional.of(0L))) {
            remarks.skip(row, "for a size of 0");
            return false;
        }
        String op = row.keyCells().get(CollectiveKeys.OP.name());
        if (op != null
                && row.isFromBenchmark()
                && !CollectiveKeys.OP.type().choices().contains(op)) {
            remarks.lose(row, "because the twin does not model " + op);
            return false;
        }
        return true;
    }

    private Optional<MeasuredPoint> pair(Measurement row, Point arm, SeriesNames series) {
        boolean foreign = Arms.isOtherWorkload(row, arm);
        Point base = row.row()
                .find(Measurement.KIND)
                .map(kind ->
                        arm.with(List.of(Setting.stated(Measurement.KIND.name(), new Node.Scalar(kind, row.origin())))))
                .orElse(arm);
        List<Setting> stated = Cells.settings(row, base);
        if (!arguments.admit(row, stated, base)) {
            return Optional.empty();
        }
        String name = foreign ? row.arm() : arm.arm();
        Row keys = Row.EMPTY.with(Columns.ARM, name);
        for (Setting setting : stated) {
            keys = keys.with(Columns.swept(setting.key()), Cells.of(setting, base));
        }
        keys = keys.with(Columns.RANKS, row.row().find(Columns.RANKS).orElse(0L));
        Point point = points.computeIfAbsent(
                keys.with(LoggedChoices.of(row)),
                unused -> complete(row, (foreign ? base.with(WorkloadKeys.ROUNDS.name(), "1") : base).with(stated)));
        Map<String, String> cells = new LinkedHashMap<>(keys.cells());
        cells.remove(Columns.RANKS.name(), "0");
        row.row().find(Columns.JOB).ifPresent(job -> cells.put(Columns.JOB.name(), job));
        MeasuredPoint paired = new MeasuredPoint(row, point, Row.ofCells(cells), series.of(row, name));
        if (paired.timeUs().isEmpty() && row.row().find(Columns.GB_PER_S).isPresent()) {
            throw row.origin().error("this workload has no size to turn gb_per_s into a time; give time_us");
        }
        return Optional.of(paired);
    }

    private Point complete(Measurement row, Point stated) {
        Settings settings = stated.settings();
        if (settings.all().stream().noneMatch(setting -> setting.key().matches("workload(s\\..*)?\\.kind"))) {
            throw row.origin().error("this table does not say what was run; give its study, or a workload.kind column");
        }
        Point point = Layout.settle(row, stated, open.contains(Cluster.NODES.name()), remarks);
        boolean ranksGiven = row.row().find(Columns.RANKS).isPresent();
        for (String key : open) {
            boolean settled = row.keyCells().containsKey(Columns.swept(key).name())
                    || (ranksGiven && (key.equals(Cluster.NODES.name()) || key.equals(Cluster.GPUS_PER_NODE.name())));
            if (!settled
                    && (!row.isFromBenchmark()
                            || point.keysUsed().stream()
                                    .anyMatch(used -> used.name().equals(key)))) {
                throw row.origin()
                        .error("the study sweeps " + key
                                + ", and this row does not say at which value it was measured; add a "
                                + Columns.swept(key).name() + " column, or --set " + key + "=VALUE");
            }
        }
        // Compiling refuses a bad point before any is simulated.
        point.plan();
        return LoggedChoices.follow(row, point, remarks);
    }
}
