package io.fabrictwin.validation.pairing;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Node;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.workload.collective.Collective;
import io.fabrictwin.validation.measured.LoggedChoice;
import io.fabrictwin.validation.measured.Measurement;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiConsumer;

/** Makes a point run what its log says that the library ran, and warns wherever the twin would have chosen otherwise. */
final class LoggedChoices {
    private LoggedChoices() {}

    /** The cells of a row that say what ran. Rows that differ in them cannot share a point. */
    static Row of(Measurement row) {
        Map<String, String> cells = new LinkedHashMap<>(row.row().cells());
        cells.keySet()
                .retainAll(List.of(
                        LoggedChoice.ALGORITHM.name(), LoggedChoice.PROTOCOL.name(), LoggedChoice.CHANNELS.name()));
        return Row.ofCells(cells);
    }

    static Point follow(Measurement row, Point point, Remarks remarks) {
        Row logged = of(row);
        if (logged.cells().isEmpty() || agrees(logged, point)) {
            return point;
        }
        List<Setting> forced = new ArrayList<>();
        BiConsumer<String, Object> force =
                (key, value) -> forced.add(Setting.stated(key, new Node.Scalar(value.toString(), row.origin())));
        logged.find(LoggedChoice.ALGORITHM).ifPresent(name -> force.accept("env.NCCL_ALGO", name));
        logged.find(LoggedChoice.PROTOCOL).ifPresent(name -> force.accept("env.NCCL_PROTO", name));
        String disagreement = "the log ran " + String.join("/", logged.cells().values()) + " where the twin chooses "
                + describe(facts(point));
        try {
            Point followed = point.with(forced);
            if (!agrees(logged, followed)) {
                logged.find(LoggedChoice.CHANNELS).ifPresent(count -> {
                    force.accept("env.NCCL_MIN_NCHANNELS", count);
                    force.accept("env.NCCL_MAX_NCHANNELS", count);
                });
                followed = point.with(forced);
            }
            remarks.count(
                    row,
                    disagreement
                            + (agrees(logged, followed)
                                    ? ", so the log's choice is simulated"
                                    : ", and the nearest that it can run is " + describe(facts(followed))));
            return followed;
        } catch (BadInputException e) {
            remarks.count(row, disagreement + ", and it cannot run the log's choice on this profile");
            return point;
        }
    }

    private static Row facts(Point point) {
        return point.plan().jobs().get(0).facts();
    }

    private static boolean agrees(Row logged, Point point) {
        Row own = facts(point);
        return matches(logged.find(LoggedChoice.ALGORITHM), own.find(Collective.ALGORITHM))
                && matches(logged.find(LoggedChoice.PROTOCOL), own.find(Collective.PROTOCOL))
                && matches(logged.find(LoggedChoice.CHANNELS), own.find(Collective.CHANNELS));
    }

    private static <T> boolean matches(Optional<T> logged, Optional<T> own) {
        return logged.isEmpty() || own.isEmpty() || logged.equals(own);
    }

    private static String describe(Row facts) {
        return facts.get(Collective.ALGORITHM) + "/" + facts.get(Collective.PROTOCOL) + "/"
                + facts.get(Collective.CHANNELS);
    }
}
