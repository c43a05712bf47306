package io.fabrictwin.exec.tuner;

import io.fabrictwin.exec.output.ResultTable;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.reports.text.Words;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The text of a tuner file, and the table of its gains. */
public final class TunerFile {
    public static final String UNMATCHED =
            "NCCL's example plugin gives one channel to a call that matches no line, so sweep every op and scale that the job uses.";

    private static final int MOST_SENTENCES = 6;

    record Part(TunerScope scope, List<SizeWinner> winners, List<SizeRanges.Line> lines) {}

    private final List<Part> parts;

    TunerFile(List<Part> parts) {
        this.parts = parts;
    }

    /** It holds no text of the user's, and no line past the 255 characters that the plugin reads at once. */
    public String text() {
        StringBuilder text = new StringBuilder("# Written by fabric-twin " + Version.product()
                + " from simulated times. Name it in NCCL_TUNER_CONFIG_FILE.\n# " + UNMATCHED
                + "\n# collective,min_bytes,max_bytes,algorithm,protocol,channels,nodes,ranks\n");
        for (Part part : parts) {
            for (SizeRanges.Line line : part.lines()) {
                part.winners().stream()
                        .filter(winner ->
                                winner.isWorthIt() && winner.bytes() >= line.from() && winner.bytes() <= line.to())
                        .forEach(winner -> text.append("# " + Size.format(winner.bytes()) + ": a gain of "
                                + Numbers.fixed(winner.gainPercent(), 1) + "% of the time over "
                                + Words.join("; ", winner.own().toString(), winner.remark()) + "\n"));
                text.append(Stream.of(
                                part.scope().collective(),
                                line.from(),
                                line.to(),
                                line.tuning().algorithm(),
                                line.tuning().protocol(),
                                line.tuning().channels(),
                                part.scope().nodes(),
                                part.scope().ranks())
                        .map(String::valueOf)
                        .collect(Collectors.joining(",", "", "\n")));
            }
        }
        return text.toString();
    }

    /** For the report: the greatest gain, and then each other. */
    public List<String> sentences() {
        List<Map.Entry<TunerScope, SizeWinner>> gains = parts.stream()
                .flatMap(part -> part.winners().stream()
                        .filter(SizeWinner::isWorthIt)
                        .map(winner -> Map.entry(part.scope(), winner)))
                .sorted(Comparator.comparingDouble(gain -> -gain.getValue().gainPercent()))
                .toList();
        String sizes = Words.count(
                parts.stream().mapToLong(part -> part.winners().size()).sum(), "size");
        if (gains.isEmpty()) {
            return List.of("The tuner file keeps the library's own choice: over " + sizes
                    + ", no gain is beyond the twin's uncertainty.");
        }
        List<String> sentences = gains.stream()
                .limit(MOST_SENTENCES)
                .map(gain -> gain.getValue().best() + " takes "
                        + Words.percent(gain.getValue().gainPercent()) + " less time than "
                        + gain.getValue().own() + " at "
                        + Size.format(gain.getValue().bytes()) + " (" + gain.getKey() + ").")
                .collect(Collectors.toCollection(ArrayList::new));
        sentences.set(
                0,
                "The tuner file beats the library's own choice at " + gains.size() + " of " + sizes + ". At best, "
                        + sentences.get(0));
        return sentences;
    }

    public List<String> table() {
        List<List<String>> table = new ArrayList<>();
        table.add(List.of("calls", "size", "library's choice", "best", "gain (%)", "uncertainty (%)", "in the file"));
        parts.forEach(part -> part.winners()
                .forEach(winner -> table.add(List.of(
                        part.scope().toString(),
                        Size.format(winner.bytes()),
                        winner.own().toString(),
                        winner.best().toString(),
                        Numbers.fixed(winner.gainPercent(), 1),
                        Numbers.fixed(winner.uncertaintyPercent(), 1),
                        winner.isWorthIt() ? Words.join("; ", "the best", winner.remark()) : "the library's"))));
        return ResultTable.align(table, column -> column == 1 || column == 4 || column == 5);
    }
}
