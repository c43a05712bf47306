package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.YamlReader;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.validation.measured.Measurement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Moves values between a measured row's cells and a point's keys. */
final class Cells {
    private Cells() {}

    /** The keys that a row states, each read as the point's workload reads it. */
    static List<Setting> settings(Measurement row, Point point) {
        List<Setting> settings = new ArrayList<>();
        row.keyCells().forEach((column, cell) -> {
            String name = keyOf(column, row, point);
            String text = point.key(name).map(key -> key.type().fromCell(cell)).orElse(cell);
            settings.add(Setting.stated(
                    name,
                    text.startsWith("[") || text.startsWith("{")
                            ? YamlReader.argument(text, row.origin().toString())
                            : new Node.Scalar(text, row.origin())));
        });
        return settings;
    }

    /** Among several workloads, a row's size is that of its own. */
    private static String keyOf(String column, Measurement row, Point point) {
        return row.row()
                .find(Columns.JOB)
                .filter(job -> column.equals(Columns.BYTES.name()))
                .map(job -> "workloads." + job + ".bytes")
                .filter(key -> point.settings().setting(key).isPresent())
                .orElse(Measurement.keyOf(column));
    }

    /** The value as results.csv has it, so that 4MiB equals 4194304. */
    static String of(Setting setting, Point point) {
        return point.key(setting.key())
                .map(key -> key.cell(setting.value()))
                .orElse(setting.value().text());
    }

    /** Each value that a study gives a key in its first arm, as written. */
    static Collection<Setting> values(Study study, String key) {
        List<Point> points = study.sweptKeys().contains(key)
                ? study.onlyArms(study.arms().subList(0, 1)).points()
                : study.points().subList(0, 1);
        Map<String, Setting> values = new LinkedHashMap<>();
        points.forEach(point -> point.settings()
                .setting(key)
                .ifPresent(setting -> values.putIfAbsent(setting.value().text(), setting)));
        return values.values();
    }

    static boolean isArgument(Setting setting) {
        return setting.value().origin().source().startsWith("--set");
    }
}
