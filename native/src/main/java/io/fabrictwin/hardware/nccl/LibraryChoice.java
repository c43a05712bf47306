package io.fabrictwin.hardware.nccl;

import io.fabrictwin.model.library.choice.Algorithm;
import io.fabrictwin.model.library.choice.Protocol;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * What the library logged that it chose for a call.
 *
 * @param call in the log's words, as in "AllReduce: 1024 Bytes"
 * @param cells the algorithm, the protocol and, where the release logs them, the channels
 */
record LibraryChoice(String call, Row cells) {
    private static final Column<String> ALGORITHM = Column.text("algorithm");
    private static final Column<String> PROTOCOL = Column.text("protocol");
    private static final Column<Long> CHANNELS = Column.count("channels");

    static final List<String> COLUMNS = List.of(ALGORITHM.name(), PROTOCOL.name(), CHANNELS.name());

    private static final Pattern LINE = Pattern.compile("INFO (?<call>(?:\\w+: )?\\d+ Bytes) -> Algo (?<algorithm>\\w+)"
            + " proto (?<protocol>\\w+)(?: channel\\{Lo\\.\\.Hi\\}=\\{(?<low>\\d{1,4})\\.\\.(?<high>\\d{1,4})\\})?");

    /** Releases before 2.22 print numbers, in this order. */
    private static final List<String> NUMBERED =
            List.of("Tree", "Ring", "CollnetDirect", "CollnetChain", "NVLS", "NVLSTree");

    static boolean isIn(String line) {
        return LINE.matcher(line).find();
    }

    static LibraryChoice of(String line) {
        Matcher found = LINE.matcher(line);
        if (!found.find()) {
            throw new IllegalArgumentException(line);
        }
        List<String> protocols =
                Arrays.stream(Protocol.values()).map(Protocol::toString).toList();
        Row cells = Row.EMPTY
                .with(ALGORITHM, spelt(found.group("algorithm"), NUMBERED, Algorithm.values()))
                .with(PROTOCOL, spelt(found.group("protocol"), protocols, Protocol.values()));
        if (found.group("low") != null) {
            cells = cells.with(CHANNELS, Long.parseLong(found.group("high")) - Long.parseLong(found.group("low")) + 1);
        }
        return new LibraryChoice(found.group("call"), cells);
    }

    /** As our own results spell it, where the twin knows it. */
    private static String spelt(String logged, List<String> numbered, Enum<?>[] known) {
        if (logged.matches("\\d") && Integer.parseInt(logged) < numbered.size()) {
            return numbered.get(Integer.parseInt(logged));
        }
        return Arrays.stream(known)
                .map(Object::toString)
                .filter(name -> name.equalsIgnoreCase(logged.replace("_", "")))
                .findFirst()
                .orElse(logged);
    }

    /** Its row of telemetry.csv. */
    Row counter() {
        return Row.EMPTY
                .with(Telemetry.KIND, "library-choice")
                .with(Telemetry.RESOURCE, call)
                .with(cells);
    }
}
