package io.fabrictwin.hardware.program;

import static org.assertj.core.api.Assertions.assertThat;

import io.fabrictwin.hardware.bridge.NativeBuild;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class NativeLayoutTest {
    @Test
    void theHeaderIsTheOneThatJavaDefines() throws IOException {
        Path fresh = Files.createDirectories(NativeBuild.folder()).resolve("layout.h");
        Files.writeString(fresh, NativeLayout.header());
        Path committed = NativeBuild.sources().resolve("program/layout.h");

        assertThat(committed).as("copy %s over it", fresh).hasSameTextualContentAs(fresh);
    }
}
