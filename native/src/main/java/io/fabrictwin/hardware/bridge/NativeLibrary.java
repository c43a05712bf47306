package io.fabrictwin.hardware.bridge;

import io.fabrictwin.model.HostException;
import java.nio.file.Path;

/** A back end's shared library, whose entries are made with TWIN_ENTRY. Any thread may call it. */
public final class NativeLibrary {
    private static boolean facadeLoaded;

    private final Path file;

    private NativeLibrary(Path file) {
        this.file = file.toAbsolutePath();
    }

    public static synchronized NativeLibrary at(Path file) {
        if (!facadeLoaded) {
            Path facade = NativeBuild.require(NativeBuild.FACADE);
            // The facade has no Pointer classes, so JavaCPP need not search for its own library.
            System.setProperty("org.bytedeco.javacpp.loadLibraries", "false");
            try {
                System.load(facade.toString());
            } catch (UnsatisfiedLinkError e) {
                throw new HostException(e.getMessage() + "; run `twin build-native` to build it for this host", e);
            }
            facadeLoaded = true;
        }
        return new NativeLibrary(file);
    }

    public Path file() {
        return file;
    }

    /** @throws HostException if the library does not load, or the entry throws */
    public Reply call(String entry, Request request) {
        long[] words = request.toArray();
        long length = Facade.call(file.toString(), entry, words, words.length);
        long[] answer = new long[Math.toIntExact(Math.abs(length))];
        Facade.takeReply(answer);
        Reply reply = new Reply(answer);
        if (length < 0) {
            throw new HostException(reply.text());
        }
        return reply;
    }
}
