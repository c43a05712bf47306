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

    public static VerbsFacts of(RdmaPort port) {
        Reply reply = BackEnd.VERBS
                .load()
                .call("verbs_probe", new Request().text(port.device()).word(port.number()));
        return new VerbsFacts(reply.text(), reply.flag(), reply.integer(), reply.word());
    }
}
