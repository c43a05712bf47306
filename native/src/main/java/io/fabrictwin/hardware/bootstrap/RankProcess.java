package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.Resources;
import java.util.BitSet;

/**
 * A process that has joined the group.
 *
 * @param digest of the study and the version that it was given
 * @param cpus those that it may run on
 * @param freeBytes its host's memory, as it joined
 */
public record RankProcess(int index, ProcessIdentity identity, String digest, BitSet cpus, long freeBytes) {
    static RankProcess self(int index, String digest) {
        return new RankProcess(index, ProcessIdentity.SELF, digest, Resources.allowedCpus(), Resources.freeBytes());
    }

    static RankProcess read(Reply in) {
        return new RankProcess(
                in.integer(), ProcessIdentity.read(in), in.text(), BitSet.valueOf(in.words()), in.word());
    }

    Request write() {
        return identity.write(new Request().word(index))
                .text(digest)
                .words(cpus.toLongArray())
                .word(freeBytes);
    }

    public String host() {
        return identity.host();
    }
}
