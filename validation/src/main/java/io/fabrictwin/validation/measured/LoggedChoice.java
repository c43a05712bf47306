package io.fabrictwin.validation.measured;

import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import java.util.List;
import java.util.stream.IntStream;

/** The algorithm, protocol and channels that a log prints for a row, in the words of our own results. */
public final class LoggedChoice {
    public static final Column<String> ALGORITHM = Column.text("logged_algorithm");
    public static final Column<String> PROTOCOL = Column.text("logged_protocol");
    public static final Column<Long> CHANNELS = Column.count("logged_channels");

    /** In the order in which the library numbers them. */
    private static final List<String> ALGORITHMS =
            List.of("Tree", "Ring", "CollnetDirect", "CollnetChain", "NVLS", "NVLSTree", "PAT");

    private static final List<String> PROTOCOLS = List.of("LL", "LL128", "Simple");

    private LoggedChoice() {}

    /** @param channels 0 where the log does not print them */
    static Row cells(String algorithm, String protocol, long channels) {
        Row row = Row.EMPTY.with(ALGORITHM, name(algorithm, ALGORITHMS)).with(PROTOCOL, name(protocol, PROTOCOLS));
        return channels > 0 ? row.with(CHANNELS, channels) : row;
    }

    /** Empty for a word that names none, such as N/A. */
    private static String name(String printed, List<String> names) {
        return IntStream.range(0, names.size())
                .filter(i -> printed.equals(String.valueOf(i))
                        || printed.replace("_", "").equalsIgnoreCase(names.get(i)))
                .mapToObj(names::get)
                .findFirst()
                .orElse("");
    }
}
