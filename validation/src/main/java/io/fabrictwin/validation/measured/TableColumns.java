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
    private static final Pattern RATE = Pattern.compile(
            "(?:(bus_?(?:bw_)?)|(?:bandwidth|algbw|bw|throughput)_)?g(b|bits?|bytes?)_?(/s(?:ec)?|ps|per_?s(?:ec)?)");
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

    /** The unit that a bandwidth column's header states: GB/s or Gb/s. */
    static String rateUnit(String cell, Origin origin) {
        Matcher rate = RATE.matcher(words(cell));
        if (!rate.matches()) {
            throw new IllegalStateException(cell + " is no bandwidth column");
        }
        if (!rate.group(2).equals("b")) {
            return rate.group(2).startsWith("bit") ? "Gb/s" : "GB/s";
        }
        // Our own name means bytes in lower case too, and a spreadsheet may have given it a capital.
        boolean ourName = rate.group(3).startsWith("per");
        if (cell.contains("GB") || (ourName && !cell.contains("Gb"))) {
            return "GB/s";
        }
        if (!ourName && (cell.contains("Gb") || rate.group(3).equals("ps"))) {
            return "Gb/s";
        }
        throw origin.error("the column '" + cell
                + "' could hold gigabits or gigabytes a second; name it Gbit/s for bits, or GB/s for bytes");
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
        Matcher rate = RATE.matcher(words);
        if (rate.matches()) {
            return rate.group(1) == null ? Columns.GB_PER_S.name() : Columns.BUS_GB_PER_S.name();
        }
        return switch (words) {
            case "workload.bytes", "size", "size_b", "size_bytes" -> Columns.BYTES.name();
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
