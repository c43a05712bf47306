package io.fabrictwin.model.llm.layout;

import java.math.BigInteger;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Arithmetic on group sizes. */
public final class Divisors {
    private Divisors() {}

    public static int greatestCommon(int a, int b) {
        return BigInteger.valueOf(a).gcd(BigInteger.valueOf(b)).intValue();
    }

    /** The group sizes that pass a test, to offer in an error: "1, 2, 4". */
    public static String thatWork(IntPredicate works) {
        return IntStream.rangeClosed(1, 1024)
                .filter(works)
                .limit(12)
                .mapToObj(String::valueOf)
                .collect(Collectors.joining(", "));
    }
}
