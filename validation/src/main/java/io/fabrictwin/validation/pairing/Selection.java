package io.fabrictwin.validation.pairing;

import java.util.List;

/**
 * Which measured rows to use.
 *
 * @param arms with none, every arm
 */
public record Selection(List<String> arms, long minBytes, long maxBytes) {
    public static final Selection ALL = new Selection(List.of(), 0, Long.MAX_VALUE);

    /** nccl-tests rounds sizes down to a multiple of the ranks. */
    private static final double ROUNDING = 0.001;

    public static Selection ofArms(String... arms) {
        return new Selection(List.of(arms), 0, Long.MAX_VALUE);
    }

    boolean admits(long bytes) {
        return bytes >= minBytes * (1 - ROUNDING) && bytes <= maxBytes;
    }
}
