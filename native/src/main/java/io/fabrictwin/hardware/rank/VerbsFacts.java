package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.RdmaPort;

/**
 * What libibverbs and libionic say of a port.
 *
 * @param ionicProblem why libionic cannot be used; empty if it can
 * @param rcclOptions whether it is AMD's own build, which knows IB-CAST's queue-pair options
 * @param pipelines 0 where libionic knows of none
 */
public record VerbsFacts(String ionicProblem, boolean rcclOptions, int pipelines, long mtu) {
    public static final String INSTALL_IONIC =
            "Install AMD's libionic of the same release as the NIC's kernel driver, or rdma-core 61 or later and run `RDMA_CORE_HOME=ITS_FOLDER twin build-native`";

    /**
     * The sizes of region that a port takes, in bytes.
     *
     * @param largest the largest power of two that registered, or 0
     * @param used the size of the pieces that the verbs transport registers
     */
    public record Regions(long tried, long largest, long used) {
        public static Regions read(Reply in) {
            return new Regions(in.word(), in.word(), in.word());
        }

        public Request write() {
            return new Request().word(tried).word(largest).word(used);
        }
    }

    /** @param most a power of two; that much host memory is pinned for a moment */
    public static Regions regionsOf(RdmaPort port, long most) {
        return Regions.read(BackEnd.VERBS
                .load()
                .call("verbs_regions", new Request().text(port.device()).word(most)));
    }

    public static VerbsFacts of(RdmaPort port) {
        Reply reply = BackEnd.VERBS
                .load()
                .call("verbs_probe", new Request().text(port.device()).word(port.number()));
        return new VerbsFacts(reply.text(), reply.flag(), reply.integer(), reply.word());
    }
}
