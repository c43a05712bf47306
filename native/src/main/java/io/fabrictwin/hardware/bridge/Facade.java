package io.fabrictwin.hardware.bridge;

import org.bytedeco.javacpp.annotation.Cast;
import org.bytedeco.javacpp.annotation.Namespace;
import org.bytedeco.javacpp.annotation.Platform;

/** The two JNI functions, from bridge/facade.h. JavaCPP writes their glue from this class. */
@Platform(include = "bridge/facade.h")
@Namespace("twin")
public final class Facade {
    private Facade() {}

    static native long call(String library, String entry, @Cast("const long long*") long[] words, long count);

    static native void takeReply(@Cast("long long*") long[] into);
}
