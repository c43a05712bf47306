package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.config.Types;

/** The two real libraries. The loader finds them, so LD_LIBRARY_PATH picks a release. */
public enum CollectiveLibrary {
    NCCL(BackEnd.CUDA, "libnccl.so.2"),
    RCCL(BackEnd.HIP, "librccl.so.1");

    private final BackEnd backEnd;
    private final String file;

    CollectiveLibrary(BackEnd backEnd, String file) {
        this.backEnd = backEnd;
        this.file = file;
    }

    public BackEnd backEnd() {
        return backEnd;
    }

    String file() {
        return file;
    }

    /**
     * The installed release, as in 2.28.9.
     *
     * @throws HostException if there is none
     */
    public String version() {
        return backEnd.load().call("nccl_version", new Request().text(file)).text();
    }

    @Override
    public String toString() {
        return Types.word(this);
    }
}
