package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.validation.regression.PointChange;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What may have made a run slower.
 *
 * @param points those that the causes were fitted to; none if nothing is slower
 * @param causes the likeliest first
 * @param notes on the calibration, a sentence each
 */
public record CauseRanking(List<PointChange> points, List<RankedCause> causes, List<String> notes) {
    public static final String FILE = "diagnosis.csv";
    static final CauseRanking NOTHING_SLOWER = new CauseRanking(List.of(), List.of(), List.of());

    private static final Column<String> CAUSE = Column.text("cause");
    private static final Column<String> SETTING = Column.text("setting");
    private static final Column<Double> ERROR = Column.number("error_percent");
    private static final Column<String> NEXT_TEST = Column.text("next_test");
    private static final Column<String> FIT = Column.text("fit");
    private static final Column<Double> TEST_CHANGE = Column.number("next_test_change_percent");
    private static final Column<String> TEST_SETTINGS = Column.text("next_test_settings");

    public static final List<String> COLUMNS = Stream.<Column<?>>of(
                    CAUSE, SETTING, ERROR, NEXT_TEST, FIT, TEST_CHANGE, TEST_SETTINGS)
            .map(Column::name)
            .toList();

    public List<RankedCause> fitting() {
        return causes.stream()
                .filter(each -> each.fit() == RankedCause.Fit.FITS)
                .toList();
    }

    /** The conclusions, the headline first. */
    public List<String> sentences() {
        if (points.isEmpty()) {
            return List.of("No point is slower, so there is no cause to find.");
        }
        List<RankedCause> fitting = fitting();
        List<String> sentences = new ArrayList<>();
        if (fitting.isEmpty()) {
            sentences.add("No single cause that the twin knows fits this change."
                    + (causes.isEmpty()
                            ? ""
                            : " The nearest, " + causes.get(0).cause().name() + ", leaves " + error(causes.get(0))
                                    + " unexplained.")
                    + " Look for several causes at once, or for one that is not modelled.");
        } else if (fitting.size() == 1) {
            RankedCause only = fitting.get(0);
            sentences.add("One cause fits best: " + only.cause().name() + " ("
                    + only.cause().setting() + "), with an error of " + error(only) + ".");
        } else {
            sentences.add(fitting.size() + " causes fit equally well, and these runs cannot tell them apart: "
                    + fitting.stream().map(each -> each.cause().name()).collect(Collectors.joining(", ")) + ".");
        }
        List<String> worse = causes.stream()
                .filter(each -> each.fit() == RankedCause.Fit.FITS_WORSE)
                .map(each -> each.cause().name() + " (" + error(each) + ")")
                .toList();
        if (!worse.isEmpty()) {
            sentences.add("Less likely, but not ruled out: " + String.join(", ", worse) + ".");
        }
        Set<String> confused = fitting.stream()
                .flatMap(each -> each.check().stream())
                .flatMap(check -> check.confusedWith().stream())
                .collect(Collectors.toSet());
        causes.stream()
                .filter(each ->
                        fitting.contains(each) || confused.contains(each.cause().name()))
                .forEach(each -> each.check().ifPresent(check -> sentences.add(advice(each, check))));
        sentences.addAll(notes);
        return sentences;
    }

    private static String advice(RankedCause cause, RankedCause.Check check) {
        double change = check.changePercent();
        return "To test for " + cause.cause().name() + ", run “" + check.test().command() + "” "
                + check.test().where() + ". It should take "
                + (Math.abs(change) < 2
                        ? "its usual time"
                        : Numbers.fixed(Math.abs(change), 0) + (change > 0 ? "% longer" : "% less time")
                                + " at the fault")
                + (check.confusedWith().isEmpty()
                        ? "."
                        : ", as it would with " + String.join(" or ", check.confusedWith()) + ".");
    }

    private static String error(RankedCause cause) {
        return Numbers.fixed(cause.errorPercent(), 1) + "%";
    }

    public List<Row> rows() {
        return causes.stream()
                .map(each -> {
                    Row row = Row.EMPTY
                            .with(CAUSE, each.cause().name())
                            .with(SETTING, each.cause().setting())
                            .with(ERROR, each.errorPercent())
                            .with(FIT, each.fit().toString());
                    return each.check()
                            .map(check -> row.with(NEXT_TEST, check.test().toString())
                                    .with(TEST_CHANGE, check.changePercent())
                                    .with(
                                            TEST_SETTINGS,
                                            String.join(" ", check.test().settings())))
                            .orElse(row);
                })
                .toList();
    }
}
