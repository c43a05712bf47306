package io.fabrictwin.model.config;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class KeyTest {
    @Test
    void keysAreEqualOnlyInAllTheirParts() {
        Key<String> key = Key.of("name", Types.TEXT, "a", "What it is.");
        Key<String> same = Key.of("name", Types.TEXT, "a", "What it is.");
        assertThat(key).isEqualTo(same).hasSameHashCodeAs(same);
        assertThat(List.<Key<?>>of(
                        Key.of("other", Types.TEXT, "a", "What it is."),
                        Key.of("name", Types.PATH, "a", "What it is."),
                        Key.of("name", Types.TEXT, "What it is."),
                        Key.of("name", Types.TEXT, "a", "What else it is.")))
                .doesNotContain(key);
    }
}
