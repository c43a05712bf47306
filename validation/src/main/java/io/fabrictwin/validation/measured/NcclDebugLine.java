package io.fabrictwin.validation.measured;

import java.util.Optional;
import java.util.function.IntPredicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A line of a log, split where a message of the library begins.
 *
 * <p>nccl-tests prints a row in three pieces, and the library writes to the same stream between them with no space
 * before its host's name. That name may start with digits, so the last cell is told from it by what that cell can hold.
 *
 * @param before what the benchmark printed ahead of the word that holds the host's name
 * @param word the host's name, perhaps with the benchmark's last cell in front of it
 * @param message the library's text, from "NCCL" on
 */
record NcclDebugLine(String before, String word, String message) {
    private static final Pattern LEVEL = Pattern.compile("NCCL (?:INFO|WARN|TRACE|CALL)\\b");
    /** The process and thread that follow the host's name. */
    private static final Pattern THREAD = Pattern.compile(":\\d{1,10}:\\d{1,10} (?:\\[\\d+\\]|$)");
    /** What NCCL_DEBUG_TIMESTAMP_FORMAT puts before the host's name by default. */
    private static final Pattern TIME_STAMP = Pattern.compile("\\[\\d[\\d .:-]{0,40}\\] ");
    /** A piece ends in a root, a verdict, a spread or, in old tables, a reduction or a type. */
    private static final Pattern LAST_CELL =
            Pattern.compile("-1|N/A|\\d(?:\\.\\d+)?e[+-]\\d\\d\\*?|\\d+\\.\\d\\d|0|\\d{1,9}"
                    + "|sum|prod|max|min|avg|none|b?float(?:16)?|half|double|u?int(?:8|32|64)");

    /** Empty if the line holds no message of the library. */
    static Optional<NcclDebugLine> find(String line) {
        Matcher level = LEVEL.matcher(line);
        if (!level.find()) {
            return Optional.empty();
        }
        String message = line.substring(level.start());
        String head = TIME_STAMP.matcher(line.substring(0, level.start())).replaceFirst("");
        Matcher thread = THREAD.matcher(head);
        if (!thread.find()) {
            return Optional.of(new NcclDebugLine(head.strip(), "", message));
        }
        int word = head.lastIndexOf(' ', thread.start()) + 1;
        return Optional.of(
                new NcclDebugLine(head.substring(0, word).strip(), head.substring(word, thread.start()), message));
    }

    /** @param endsAPiece whether this many cells of the line complete a piece of the row */
    String benchmarkText(IntPredicate endsAPiece) {
        Matcher cell = LAST_CELL.matcher(word);
        return before.isEmpty() || endsAPiece.test(Printed.fields(before).size()) || !cell.lookingAt()
                ? before
                : before + " " + cell.group();
    }
}
