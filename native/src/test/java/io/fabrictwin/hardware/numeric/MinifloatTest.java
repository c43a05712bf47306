package io.fabrictwin.hardware.numeric;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.model.ops.Dtype;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MinifloatTest {
    @ParameterizedTest
    @CsvSource({"FP16, 0x7bff, 65504, -24", "E4M3, 0x7e, 448, -9", "E4M3_FNUZ, 0x7f, 240, -10"})
    void everyCodeRoundTripsAndTiesGoToEven(Minifloat format, int largestCode, float largest, int leastExponent) {
        assertThat(format.largest()).isEqualTo(largest);
        assertThat(format.decode(1)).isEqualTo(Math.scalb(1f, leastExponent));
        for (int code = 0; code < largestCode; code++) {
            float tie = (format.decode(code) + format.decode(code + 1)) / 2;
            int[] found = {
                format.encode(format.decode(code)),
                format.encode(Math.nextDown(tie)),
                format.encode(tie),
                format.encode(Math.nextUp(tie))
            };
            assertThat(found).containsExactly(code, code, code + code % 2, code + 1);
        }
    }

    @Test
    void theFormatsDifferAtTheirEdges() {
        assertThat(Minifloat.FP16.decode(Minifloat.FP16.encode(-1e9f))).isEqualTo(Float.NEGATIVE_INFINITY);
        assertThat(Minifloat.E4M3.encode(-1e9f)).isEqualTo(0xfe);
        assertThat(Minifloat.E4M3.encode(-0f)).isEqualTo(0x80);
        assertThat(Minifloat.E4M3.decode(0x7f)).isNaN();
        assertThat(Minifloat.E4M3_FNUZ.encode(-1e-9f)).isZero();
        assertThat(Minifloat.E4M3_FNUZ.decode(0x80)).isNaN();
    }

    @Test
    void bf16RoundsTiesToEven() {
        assertThat(Elements.encode(Dtype.BF16, Float.intBitsToFloat(0x3f808000)))
                .isEqualTo(0x3f80);
        assertThat(Elements.encode(Dtype.BF16, Float.intBitsToFloat(0x3f818000)))
                .isEqualTo(0x3f82);
    }
}
