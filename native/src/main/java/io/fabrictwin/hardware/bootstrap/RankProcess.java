package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.Resources;
import java.util.BitSet;
import java.util.UUID;

/**
 * A process that has joined the group.
 *
 * @param mailbox its own, so that nothing left by an earlier job is ever read
 * @param digest of the study and the version that it was given
 * @param cpus those that it may run on
 * @param freeBytes its host's memory, as it joined
 */
public record RankProcess(
        int index, ProcessIdentity identity, String mailbox, String digest, BitSet cpus, long freeBytes) {
    static RankProcess self(int index, String digest) {
        return new RankProcess(
                index,
                ProcessIdentity.SELF,
                UUID.randomUUID().toString(),
                digest,
                Resources.allowedCpus(),
                Resources.freeBytes());
    }

    static RankProcess read(int index, Reply in) {
        return new RankProcess(
                index, ProcessIdentity.read(in), in.text(), in.text(), BitSet.valueOf(in.words()), in.word());
    }

    Request write() {
        return identity.write(new Request())
                .text(mailbox)
                .text(digest)
                .words(cpus.toLongArray())
                .word(freeBytes);
    }

    public String host() {
        return identity.host();
    }
}
