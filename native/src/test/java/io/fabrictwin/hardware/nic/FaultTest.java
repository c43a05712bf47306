package io.fabrictwin.hardware.nic;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.fabrictwin.hardware.Needs;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bridge.BackEnd;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.rank.NicTransport;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.result.Outcome;
import io.fabrictwin.model.result.Status;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Faults below the executor, put in by a library that wraps the ranks' sockets. */
class FaultTest {
    private static Path faultySocket;

    @BeforeAll
    static void build(@TempDir Path folder) throws Exception {
        Needs.backEnd(BackEnd.LIBFABRIC);
        faultySocket = Cases.compile("faulty_socket.c", folder.resolve("faulty.so"));
    }

    private static Outcome runWith(String fault) {
        try (RankGroup group =
                Cases.group(2, List.of(), Map.of("LD_PRELOAD", faultySocket.toString(), "FAULT", fault))) {
            return new NicEngine(group, new Procedure(NicTransport.TCP, 1, Cases.PATIENT), DeviceRequirements.NONE)
                    .evaluate(Cases.plan("loopback.yaml workload.bytes=1MiB workload.rounds=10"));
        }
    }

    @Test
    void catchesOneFlippedBitInEachRank() {
        Outcome outcome = runWith("flip");
        assertThat(outcome.status()).isEqualTo(Status.RACE);
        assertThat(outcome.rows().get(0).get(Repeats.WRONG_BYTES)).isEqualTo(2);
        assertThat(outcome.findings().get(0).summary()).contains("rank 0's context inbox");
    }

    @Test
    void aCompletionErrorEndsTheRunWithItsCause() {
        assertThatThrownBy(() -> runWith("reset"))
                .isInstanceOf(HostException.class)
                .hasMessageMatching("rank \\d on .*: a transfer .*failed.*");
    }
}
