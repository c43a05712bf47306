package io.fabrictwin.model.units;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.withinPercentage;

import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class QuantitiesTest {
    @ParameterizedTest
    @CsvSource({
        "4096,4096",
        "4KiB,4096",
        "4K,4096",
        "4k,4096",
        "4 kib,4096",
        "4kB,4000",
        "4MB,4000000",
        "1.5M,1572864",
        "1e6,1000000",
        "1_024,1024",
        "8G,8589934592",
        "12B,12"
    })
    void readsSizes(String text, long bytes) {
        assertThat(Size.parse(text)).isEqualTo(bytes);
    }

    @ParameterizedTest
    @CsvSource({
        "400Gb/s,50e9",
        "400Gbps,50e9",
        "400 gbps,50e9",
        "400Gbit/s,50e9",
        "50GB/s,50e9",
        "50GBps,50e9",
        "1GiB/s,1073741824",
        "8TB/s,8e12"
    })
    void readsRates(String text, double rate) {
        assertThat(Rate.parse(text)).isEqualTo(rate);
    }

    @ParameterizedTest
    @CsvSource({
        "500ns,500000",
        "2us,2000000",
        "2µs,2000000",
        "2 μs,2000000",
        "1.5ms,1500000000",
        "30S,30000000000000",
        "0,0"
    })
    void readsTimes(String text, long picoseconds) {
        assertThat(Time.parse(text)).isEqualTo(picoseconds);
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "4Mb|bits",
                "-1|negative",
                "1,5MiB|decimal point",
                "4MiBs|not a unit",
                "0.5|whole number",
                "9999PiB|limit",
                "1e99|limit"
            })
    void refusesSizesWithTheCause(String text, String cause) {
        assertThatThrownBy(() -> Size.parse(text)).hasMessageContaining(cause);
    }

    @ParameterizedTest
    @CsvSource({"400,no unit", "400G,not a unit", "50gb/s,bits or bytes", "50GB/S,bits or bytes", "0GB/s,between"})
    void refusesRatesWithTheCause(String text, String cause) {
        assertThatThrownBy(() -> Rate.parse(text)).hasMessageContaining(cause);
    }

    @Test
    void exactTextReadsBack() {
        Random random = new Random(1);
        for (int i = 0; i < 2000; i++) {
            long value = (long) random.nextInt(1 << 20) << random.nextInt(30);
            assertThat(Size.parse(Size.exact(value))).isEqualTo(value);
            assertThat(Time.parse(Time.exact(value))).isEqualTo(value);
            assertThat(Rate.parse(Rate.exact(value + 1e3))).isCloseTo(value + 1e3, withinPercentage(1e-8));
        }
    }
}
