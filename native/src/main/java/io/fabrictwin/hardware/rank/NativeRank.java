package io.fabrictwin.hardware.rank;

import io.fabrictwin.hardware.bootstrap.RankAgent;
import io.fabrictwin.hardware.bootstrap.RankService;
import io.fabrictwin.hardware.bridge.NativeBuild;
import io.fabrictwin.hardware.bridge.NativeLibrary;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.RdmaPort;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.model.HostException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;

/** Carries out {@link Orders} through nic/entries.cpp. A process has one. */
public final class NativeRank implements RankService {
    private final Map<RdmaPort, SortedMap<String, Long>> countersAtOpen = new LinkedHashMap<>();
    private volatile Optional<NativeLibrary> library = Optional.empty();
    private boolean measured;

    /** The command of a rank that the lead starts itself. */
    public static ProcessBuilder command() {
        return command(NativeRank.class);
    }

    /** A small JVM with the native libraries, which runs another class's main method. */
    public static ProcessBuilder command(Class<?> main) {
        return new ProcessBuilder(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-XX:+UseSerialGC",
                "-XX:TieredStopAtLevel=1",
                "-XX:-UsePerfData",
                "-Xms8m",
                "-XX:MaxRAMPercentage=50",
                "-XX:+ErrorFileToStderr",
                "--enable-native-access=ALL-UNNAMED",
                "-D" + NativeBuild.FOLDER_PROPERTY + "=" + NativeBuild.folder(),
                "-cp",
                NativeBuild.absoluteClassPath(),
                main.getName());
    }

    public static void main(String[] args) {
        RankAgent.serveParent(new NativeRank());
    }

    @Override
    public Request serve(Reply order) {
        return switch (Orders.Step.values()[order.integer()]) {
            case OPEN -> open(DeviceSettings.read(order), order.words());
            case MEET -> call("nic_meet", new Request().append(order.words()));
            case MEASURE -> {
                Request report = call("nic_measure", new Request().append(order.words()));
                measured = true;
                yield report;
            }
            case CLOSE -> close();
        };
    }

    private Request open(DeviceSettings settings, long[] program) {
        library = Optional.of(settings.transport().backEnd().load());
        List<RdmaPort> ports = settings.transport().isSoftware()
                ? List.of()
                : settings.nics().choose(settings.transport(), Sysfs.HOST);
        ports.forEach(port -> countersAtOpen.put(port, port.lossCounters()));
        Request request = new Request()
                .words(ports.stream()
                        .limit(1)
                        .flatMapToLong(
                                port -> port.place().nearbyCpus().stream().asLongStream())
                        .toArray());
        request.word(settings.place()).word(settings.ranksOnHost());
        settings.writeMemory(request.append(program), Sysfs.HOST);
        settings.writeDevice(request, ports);
        Request answer = new Request();
        return answer.list(ports, port -> answer.text(port.name()))
                .append(call("nic_open", request).toArray());
    }

    private Request close() {
        library.ifPresent(open -> open.call("nic_close", new Request()));
        List<PortCounter> rises = new ArrayList<>();
        countersAtOpen.forEach((port, before) -> port.lossCounters()
                .forEach((name, count) ->
                        rises.add(new PortCounter(port.name(), name, count - before.getOrDefault(name, count)))));
        countersAtOpen.clear();
        Request answer = new Request();
        return answer.list(rises, rise -> rise.write(answer));
    }

    private Request call(String entry, Request request) {
        return new Request().append(library.orElseThrow().call(entry, request).rest());
    }

    @Override
    public void linger() {
        try {
            if (measured) {
                call("nic_linger", new Request());
            }
        } catch (HostException e) {
            // A peer has closed, or has a failure of its own to report.
        } finally {
            measured = false;
        }
    }

    @Override
    public long ticks() {
        return library.map(open -> open.call("nic_ticks", new Request()).word()).orElse(0L);
    }

    @Override
    public void stop() {
        library.ifPresent(open -> open.call("nic_stop", new Request()));
    }
}
