package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Spelling;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.study.Catalog;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** What the cells of a measured table's header mean, however people spell them. */
final class TableColumns {
    private static final Pattern TIME = Pattern.compile("(?:time|latency)_?(ns|[uµμ]s|usec|ms|s)");
    private static final Pattern PUNCTUATION = Pattern.compile("[^\\p{L}\\d./]+");
    private static final List<String> SECTIONS = List.of("workload.", "cluster.", "policy.");
    private static final Set<String> OURS =
            Columns.FIXED.stream().map(Column::name).collect(Collectors.toSet());

    private TableColumns() {}

    /** Whether a row names a measured figure, or a verdict for each arm. */
    static boolean isHeader(List<String> cells) {
        Set<String> names = cells.stream().map(TableColumns::plainName).collect(Collectors.toSet());
        return names.contains(Columns.TIME_US.name())
                || names.contains(Columns.GB_PER_S.name())
                || names.containsAll(List.of(Columns.ARM.name(), Columns.STATUS.name()));
    }

    /** Each column's name as results.csv has it. A column without a name stays empty. */
    static List<String> names(List<String> cells, Origin origin) {
        boolean ours = cells.stream().map(TableColumns::plainName).anyMatch(Columns.ENGINE.name()::equals);
        List<String> names =
                cells.stream().map(cell -> name(cell, ours, origin)).toList();
        Set<String> seen = new HashSet<>();
        for (String name : names) {
            if (!name.isEmpty() && !seen.add(name)) {
                throw origin.error("two columns mean '" + name + "'; keep one of them");
            }
        }
        return names;
    }

    /** The unit that a time column's header states. */
    static String timeUnit(String cell) {
        Matcher time = TIME.matcher(words(cell));
        return time.matches() ? time.group(1).replace("usec", "us") : "us";
    }

    private static String name(String cell, boolean ours, Origin origin) {
        String name = plainName(cell);
        Catalog catalog = Catalog.builtIn();
        if (name.startsWith("env.")) {
            return "env." + name.substring("env.".length()).toUpperCase(Locale.ROOT);
        }
        if (name.contains(".") && catalog.declarations(name).isEmpty()) {
            if (name.startsWith("workloads.") || name.startsWith("workload.buffers.")) {
                return cell.strip();
            }
            if (SECTIONS.stream().anyMatch(name::startsWith)) {
                throw origin.error(
                        "the column '" + cell + "' is not a study key" + Spelling.hint(name, catalog.names()));
            }
            return name.replace('.', '_');
        }
        // Our own results have columns such as `algorithm`, which report a choice and do not make it.
        List<String> keys = SECTIONS.stream()
                .map(section -> section + name)
                .filter(key -> !ours
                        && !OURS.contains(name)
                        && !catalog.declarations(key).isEmpty())
                .toList();
        return keys.size() == 1 ? keys.get(0) : name;
    }

    private static String plainName(String cell) {
        String words = words(cell);
        if (TIME.matcher(words).matches()) {
            return Columns.TIME_US.name();
        }
        // Gb/s would be bits.
        if (words.matches("(?:bandwidth_|algbw_)?gb/s") && cell.contains("GB/")) {
            return Columns.GB_PER_S.name();
        }
        return switch (words) {
            case "workload.bytes", "size", "size_b", "size_bytes" -> Columns.BYTES.name();
            case "gbpers" -> Columns.GB_PER_S.name();
            default -> words;
        };
    }

    private static String words(String cell) {
        return PUNCTUATION
                .matcher(cell.toLowerCase(Locale.ROOT))
                .replaceAll(" ")
                .strip()
                .replace(' ', '_');
    }
}
