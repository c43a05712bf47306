package io.fabrictwin.model.config;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.apache.commons.csv.CSVFormat;
import org.apache.commons.csv.CSVParser;
import org.apache.commons.csv.CSVRecord;

/** Finds the first row and the separator of a table that a person typed or a spreadsheet saved, and splits it. */
public final class DelimitedText {
    private static final List<Character> SEPARATORS = List.of(',', ';', '\t', '|');
    private static final int MOST_TITLE_LINES = 200;
    /** A longer line is no table's first, and splitting it four ways would take long. */
    private static final int LONGEST_HEADER = 1 << 20;

    /** @param number where the row starts in the file, from 1 */
    public record TableLine(List<String> cells, int number) {}

    private DelimitedText() {}

    /** The rows from the first one that {@code opens} accepts, or none if it accepts no row. */
    public static List<TableLine> lines(String text, Predicate<List<String>> opens, IntFunction<Origin> at) {
        List<String> top = text.lines().limit(MOST_TITLE_LINES).toList();
        for (int skipped = 0; skipped < top.size(); skipped++) {
            Optional<CSVFormat> format =
                    top.get(skipped).length() > LONGEST_HEADER ? Optional.empty() : formatOf(top.get(skipped), opens);
            if (format.isPresent()) {
                return split(text, skipped, format.get(), at);
            }
        }
        return List.of();
    }

    /** The separator that gives the row the most columns. */
    private static Optional<CSVFormat> formatOf(String line, Predicate<List<String>> opens) {
        Optional<CSVFormat> best = Optional.empty();
        int most = 0;
        for (char separator : SEPARATORS) {
            List<String> cells = cellsOf(line, separator);
            if (cells.size() > most && opens.test(cells)) {
                most = cells.size();
                best = Optional.of(format(separator));
            }
        }
        return best;
    }

    private static CSVFormat format(char separator) {
        return CSVFormat.DEFAULT
                .builder()
                .setDelimiter(separator)
                .setIgnoreEmptyLines(false)
                .setIgnoreSurroundingSpaces(separator != '\t')
                .setTrailingData(true)
                .get();
    }

    public static List<String> cellsOf(String line, char separator) {
        try (CSVParser parser = CSVParser.parse(line, format(separator))) {
            return parser.stream().findFirst().map(CSVRecord::toList).orElse(List.of());
        } catch (IOException | UncheckedIOException e) {
            return List.of(); // a title or a log's line, with a stray quote
        }
    }

    private static List<TableLine> split(String text, int skipped, CSVFormat format, IntFunction<Origin> at) {
        String body = text.lines().skip(skipped).collect(Collectors.joining("\n"));
        List<TableLine> lines = new ArrayList<>();
        int number = skipped + 1;
        try (CSVParser parser = CSVParser.parse(body, format)) {
            for (CSVRecord record : parser) {
                lines.add(new TableLine(
                        record.stream()
                                .map(cell -> cell.replace('\u00a0', ' ').strip())
                                .toList(),
                        number));
                number = skipped + 1 + (int) parser.getCurrentLineNumber();
            }
        } catch (IOException | UncheckedIOException e) {
            throw at.apply(number).error("a quote opens here and never closes; close or remove it");
        }
        return lines;
    }
}
