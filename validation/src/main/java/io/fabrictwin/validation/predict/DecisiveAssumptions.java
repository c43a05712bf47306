package io.fabrictwin.validation.predict;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Setting;
import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;

/**
 * Finds the assumed values that could reverse the order of two points.
 *
 * <p>Each assumed or tuned time is halved and doubled, and each such rate is moved by a quarter. No time falls when a
 * cost rises, so one simulation clears a whole group of values: none of them can matter if the winner still wins with
 * all of them against it, and none against its rival.
 */
public final class DecisiveAssumptions {
    /** On the winner's row: each value that alone makes it lose, as {@code KEY=VALUE}. */
    public static final Column<String> REVERSED_BY = Column.text("reversed_by");

    private static final double TIME_FACTOR = 2;
    private static final double RATE_FACTOR = 1.25;
    /** A lead below this share of the time is a tie. */
    private static final double TIE = 1.005;
    /** The search may take dozens of simulations, so it is made only for plans of this many ops. */
    private static final long MOST_OPS = 200_000;
    /** The simulator shortens one collective, whatever its size. */
    private static final int MOST_RANKS_OF_A_COLLECTIVE = 64;

    private final Point winner;
    private final Point rival;
    private final double winnerUs;
    private final double rivalUs;
    private final Engine engine;

    private DecisiveAssumptions(Point winner, double winnerUs, Point rival, double rivalUs, Engine engine) {
        this.winner = winner;
        this.rival = rival;
        this.winnerUs = winnerUs;
        this.rivalUs = rivalUs;
        this.engine = engine;
    }

    /** As {@code KEY=VALUE}. Empty if none could, if the two are level, or if either is too large to try. */
    public static List<String> between(Point winner, double winnerUs, Point rival, double rivalUs, Engine engine) {
        double lead = rivalUs / winnerUs;
        if (lead < TIE || lead > TIME_FACTOR || !isSmall(winner) || !isSmall(rival)) {
            return List.of();
        }
        DecisiveAssumptions search = new DecisiveAssumptions(winner, winnerUs, rival, rivalUs, engine);
        return Stream.concat(
                        search.among(moved(winner, true), true).stream(),
                        search.among(moved(rival, false), false).stream())
                .map(setting -> setting.key() + "=" + setting.value().text())
                .toList();
    }

    private static boolean isSmall(Point point) {
        Plan plan = point.plan();
        if (Evidence.opOf(point).isPresent()) {
            return plan.ranks() <= MOST_RANKS_OF_A_COLLECTIVE;
        }
        // A large step's lanes cannot even be listed, so its calls are counted first.
        return plan.jobs().size() == 1
                && plan.programs().stream().allMatch(program -> program.channelLaunches(0) * plan.ranks() <= MOST_OPS)
                && plan.lanes(0).stream()
                                        .mapToDouble(lane -> lane.script().size())
                                        .sum()
                                * plan.ranks()
                        <= MOST_OPS;
    }

    /** The point's assumed costs, each made slower or faster. */
    private static List<Setting> moved(Point point, boolean slower) {
        Settings settings = point.settings();
        List<Setting> moved = new ArrayList<>();
        for (Key<?> key : point.keysUsed()) {
            boolean time = key.type().shape() == ValueType.Shape.TIME;
            if ((time || key.type().shape() == ValueType.Shape.RATE)
                    && settings.setting(key.name())
                            .filter(own -> own.basis() == Basis.ASSUMED || own.basis() == Basis.TUNED)
                            .isPresent()) {
                double value = ((Number) settings.get(key)).doubleValue()
                        * Math.pow(time ? TIME_FACTOR : 1 / RATE_FACTOR, slower ? 1 : -1);
                if (value > 0 && Double.isFinite(value)) {
                    String text = time
                            ? Numbers.plain(Time.toMicros(value), 4) + "us"
                            : Numbers.plain(value / 1e9, 4) + "GB/s";
                    moved.add(Setting.stated(key.name(), text, "an assumption's range"));
                }
            }
        }
        return moved;
    }

    private List<Setting> among(List<Setting> group, boolean slower) {
        if (group.isEmpty()) {
            return List.of();
        }
        double winnerThen = slower ? micros(winner, group) : winnerUs;
        double rivalThen = slower ? rivalUs : micros(rival, group);
        if (!(winnerThen > TIE * rivalThen)) {
            return List.of();
        }
        if (group.size() == 1) {
            boolean reversed =
                    slower ? winnerThen > TIE * micros(rival, group) : micros(winner, group) > TIE * rivalThen;
            return reversed ? group : List.of();
        }
        int half = group.size() / 2;
        return Stream.concat(
                        among(group.subList(0, half), slower).stream(),
                        among(group.subList(half, group.size()), slower).stream())
                .toList();
    }

    /** A value that an arm states for itself is no assumption there, and stays. */
    private double micros(Point point, List<Setting> changes) {
        Settings own = point.settings();
        return point.with(changes.stream()
                        .filter(change -> own.setting(change.key())
                                .filter(Setting::inherited)
                                .isPresent())
                        .toList())
                .evaluate(engine)
                .rows()
                .get(0)
                .find(Columns.TIME_US)
                .orElse(Double.NaN);
    }
}
