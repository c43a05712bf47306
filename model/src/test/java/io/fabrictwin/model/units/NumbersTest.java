package io.fabrictwin.model.units;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NumbersTest {
    @ParameterizedTest
    @CsvSource({
        "0, 3, 0",
        "-0.0, 3, 0",
        "999, 3, 999",
        "-999, 3, -999",
        "1000, 3, 1000",
        "1234, 3, 1230",
        "-1235, 3, -1240",
        "12.5, 3, 12.5",
        "0.00012345, 2, 0.00012",
        "1e19, 30, 10000000000000000000"
    })
    void aPlainNumberHasSoManySignificantDigitsAndNoExponent(double value, int digits, String text) {
        assertThat(Numbers.plain(value, digits)).isEqualTo(text);
    }
}
