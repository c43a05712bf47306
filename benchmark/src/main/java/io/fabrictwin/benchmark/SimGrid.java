package io.fabrictwin.benchmark;

import io.fabrictwin.model.HostException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** The peer: a small program on SimGrid, compiled when it is first needed. */
final class SimGrid {
    private static final String SOURCE = "simgrid_peer.cpp";

    /** Plain max-min sharing with no TCP corrections, and the update mode that is the faster on these patterns. */
    private static final List<String> OPTIONS = List.of(
            "--cfg=network/model:CM02",
            "--cfg=network/crosstraffic:0",
            "--cfg=network/TCP-gamma:0",
            "--cfg=network/optim:Full",
            "--cfg=cpu/optim:Full",
            "--cfg=network/maxmin-selective-update:no",
            "--cfg=contexts/stack-size:64",
            "--log=root.thres:error");

    private final Path program;
    private final Stopwatch stopwatch;

    SimGrid(Path folder, Stopwatch stopwatch) {
        program = folder.resolve("simgrid_peer");
        this.stopwatch = stopwatch;
    }

    List<String> command(TrafficCase traffic) throws IOException, InterruptedException {
        if (traffic.isHashed()) {
            Files.writeString(program.resolveSibling("uplinks.txt"), traffic.uplinks());
        }
        if (!Files.exists(program)) {
            compile();
        }
        return Stream.of(List.of(program.toString()), traffic.peerArguments(), OPTIONS)
                .flatMap(List::stream)
                .toList();
    }

    private void compile() throws InterruptedException {
        Path source = program.resolveSibling(SOURCE);
        try (InputStream text = Objects.requireNonNull(SimGrid.class.getResourceAsStream(SOURCE))) {
            Files.copy(text, source);
            stopwatch.time(List.of(
                    "g++",
                    "-std=c++17",
                    "-O2",
                    "-Wall",
                    "-Wextra",
                    "-Werror",
                    source.toString(),
                    "-o",
                    program.toString(),
                    "-lsimgrid"));
        } catch (IOException | HostException e) {
            throw new HostException(
                    "the comparison needs g++ and SimGrid 3.32 (Debian 12: apt install g++ libsimgrid-dev). "
                            + e.getMessage());
        }
    }
}
