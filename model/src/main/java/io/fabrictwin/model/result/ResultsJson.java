package io.fabrictwin.model.result;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.util.RawValue;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.io.Writer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;

/** Writes rows as a JSON array of objects, with the columns of the CSV file. An empty cell is null. */
public final class ResultsJson {
    private static final Pattern NUMBER = Pattern.compile("-?(0|[1-9]\\d*)(\\.\\d+)?");

    /** A user may call an arm 8, and it is still a name. */
    private static final Set<String> NAMES = Set.of(Columns.ARM.name(), Columns.JOB.name());

    private ResultsJson() {}

    public static void write(List<String> firstColumns, List<Row> rows, Writer out) {
        Map<String, Boolean> numeric = new LinkedHashMap<>();
        firstColumns.forEach(column -> numeric.put(column, true));
        rows.forEach(row -> row.cells()
                .forEach((column, cell) -> numeric.merge(
                        column, !NAMES.contains(column) && NUMBER.matcher(cell).matches(), Boolean::logicalAnd)));
        ArrayNode array = JsonNodeFactory.instance.arrayNode();
        for (Row row : rows) {
            ObjectNode object = array.addObject();
            numeric.forEach((column, isNumber) -> {
                String cell = row.cells().get(column);
                if (cell != null && isNumber) {
                    object.putRawValue(column, new RawValue(cell));
                } else {
                    object.put(column, cell);
                }
            });
        }
        try {
            out.append(array.toPrettyString()).append('\n').flush();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
