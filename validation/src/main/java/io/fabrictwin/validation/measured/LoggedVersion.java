package io.fabrictwin.validation.measured;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The release of the collective library that wrote a log, as in 2.27. */
public record LoggedVersion(String release) {
    public static final String KEY = "cluster.collectives.version";

    private static final Pattern BANNER = Pattern.compile("\\b[NR]CCL version ?:? (\\d\\.\\d{1,2})\\.\\d");
    private static final Pattern CODE = Pattern.compile("\\bnccl-library=(\\d{5})\\b");

    public static Optional<LoggedVersion> in(String line) {
        Matcher banner = BANNER.matcher(line);
        if (banner.find()) {
            return Optional.of(new LoggedVersion(banner.group(1)));
        }
        Matcher code = CODE.matcher(line);
        return code.find() ? Optional.of(ofCode(Integer.parseInt(code.group(1)))) : Optional.empty();
    }

    /** From what ncclGetVersion returns, as in 22707. */
    static LoggedVersion ofCode(int code) {
        return new LoggedVersion(code / 10_000 + "." + code / 100 % 100);
    }
}
