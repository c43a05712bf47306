package io.fabrictwin.hardware;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.bridge.NativeLibrary;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Assertions;
import org.junit.jupiter.api.Assumptions;

/** Skips a test on a host that lacks what it needs. Under TWIN_REQUIRE_NATIVE, as in CI, it fails instead. */
public final class Needs {
    private Needs() {}

    public static NativeLibrary backEnd(BackEnd backEnd) {
        for (String name : List.of(NativeBuild.FACADE, backEnd.toString())) {
            NativeBuild.build(name, NativeBuild.folder(), Map.of()).ifPresent(lack -> that(false, lack));
        }
        return backEnd.load();
    }

    public static void that(boolean present, String lack) {
        if (System.getenv("TWIN_REQUIRE_NATIVE") != null) {
            Assertions.assertTrue(present, lack);
        }
        Assumptions.assumeTrue(present, lack);
    }
}
