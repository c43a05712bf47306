package io.fabrictwin.validation.diagnosis;

import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.plan.Noise;
import io.fabrictwin.model.policy.BackendChoice;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.result.Telemetry;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.units.Numbers;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The kinds of cause that could slow some points, the commonest first. A benchmark over all ranks cannot say which of
 * several alike parts is at fault, so the first busy one stands for them all.
 */
final class Suspects {
    private static final double BUSY = 0.9;
    private static final List<Integer> CHANNELS = List.of(1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64);
    private static final List<String> ALGORITHMS = List.of("Ring", "Tree", "NVLS", "NVLSTree", "PAT", "^NVLS,NVLSTree");

    private final Point point;
    private final List<Row> counters;
    private final Set<String> keysUsed;
    private final List<Suspect> found = new ArrayList<>();

    private Suspects(Point point, Telemetry telemetry, List<Point> all) {
        this.point = point;
        counters = telemetry.counters();
        keysUsed = all.stream()
                .flatMap(each -> each.keysUsed().stream())
                .map(Key::name)
                .collect(Collectors.toSet());
    }

    /** @param telemetry of {@code heaviest}, when healthy */
    static List<Suspect> of(List<Point> all, Point heaviest, Telemetry telemetry) {
        Suspects suspects = new Suspects(heaviest, telemetry, all);
        suspects.addHardware();
        suspects.addSoftware();
        return suspects.found;
    }

    private void addHardware() {
        Optional<String> nic = busy(ResourceKind.PORT).map(port -> port.substring(0, port.lastIndexOf('/')));
        nic.ifPresent(name -> slowed("slow NIC", "nic: " + name));
        busy(ResourceKind.XGMI)
                .or(() -> busy(ResourceKind.NVLINK))
                .ifPresent(name -> slowed("slow link between GPUs", "link: " + name));
        slowed("slow GPU", "rank: 0");
        busy(ResourceKind.UPLINK).ifPresent(name -> slowed("slow uplink", "link: " + name));
        found.add(new Suspect.Graded(
                "straggler",
                0.05,
                1e6,
                micros -> Noise.STRAGGLER_DELAY.name() + "=" + Numbers.plain(micros, 3) + "us"));
        nic.ifPresent(name -> found.add(new Suspect.Graded(
                "packet loss",
                1e-5,
                10,
                percent -> "cluster.faults=[{nic: " + name + ", loss: " + Numbers.plain(percent, 3) + "%}]")));
        int pipelines = point.settings().get(Nic.PIPELINES);
        if (nic.isPresent() && pipelines > 1) {
            choices(
                    "lost pipeline",
                    Nic.PIPELINES.name(),
                    Stream.of(pipelines - 1, pipelines / 2).distinct().toList());
        }
    }

    private void addSoftware() {
        choices("GPUDirect off", "env.NCCL_NET_GDR_LEVEL", List.of("LOC"));
        choices(
                "another backend",
                BackendChoice.NET.name(),
                BackendChoice.NET.type().choices());
        choices("another algorithm", "env.NCCL_ALGO", ALGORITHMS);
        choices("another protocol", "env.NCCL_PROTO", List.of("Simple", "LL", "LL128", "^LL128"));
        choices("fewer channels", "env.NCCL_MAX_NCHANNELS", CHANNELS);
        choices("queue pairs on one pipeline", "policy.channel_ids", List.of("shared-zero"));
    }

    /** The severity is by how much the part's time per byte grows, which keeps a run's time nearly linear in it. */
    private void slowed(String name, String part) {
        found.add(new Suspect.Graded(
                name,
                0.02,
                1000,
                more -> "cluster.slow={" + part + ", to: " + Numbers.plain(100 / (1 + more), 3) + "%}"));
    }

    private void choices(String name, String key, List<?> values) {
        if (keysUsed.contains(key)) {
            found.add(new Suspect.Discrete(
                    name, values.stream().map(value -> key + "=" + value).toList()));
        }
    }

    private Optional<String> busy(ResourceKind kind) {
        List<Row> rows = counters.stream()
                .filter(row -> row.find(Telemetry.KIND).equals(Optional.of(Types.word(kind))) && load(row) > 0)
                .toList();
        double most = rows.stream().mapToDouble(Suspects::load).max().orElse(0);
        return rows.stream().filter(row -> load(row) >= BUSY * most).findFirst().map(row -> row.get(Telemetry.RESOURCE)
                .replaceFirst("/[tr]x$", ""));
    }

    private static double load(Row row) {
        return row.find(Telemetry.UTILISATION).orElse(0.0);
    }
}
