package io.fabrictwin.exec.doctor;

import io.fabrictwin.exec.run.Checkup;
import io.fabrictwin.exec.run.RunTransport;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.host.HostSoftware;
import io.fabrictwin.hardware.host.Resources;
import io.fabrictwin.hardware.host.Sysfs;
import io.fabrictwin.model.result.Run;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * What one host says of itself.
 *
 * @param lines its check-up, as printed
 * @param setup the facts that should be the same on every host
 * @param variables those of its environment that steer a NIC or a library
 */
public record HostReport(
        String host, List<String> lines, List<RunTransport> ready, List<String> setup, List<String> variables) {
    /** TWIN_SECRET must never be among them. */
    private static final Pattern STEERING = Pattern.compile(
            "(NCCL|RCCL|FI|OFI_NCCL|RDMAV|IONIC|HSA)_.*|(CUDA|HIP|ROCR)_VISIBLE_DEVICES|LD_LIBRARY_PATH|LD_PRELOAD");

    public static HostReport of(Sysfs host) {
        Checkup checkup = new Checkup(host);
        List<String> setup = Stream.of(
                        Stream.of(
                                "Linux " + System.getProperty("os.version"),
                                host.ports().stream()
                                                .filter(port -> port.isActive())
                                                .count() + " active ports",
                                host.gpus().size() + " GPUs",
                                Resources.lockableBytes().isPresent()
                                        ? "limited locked memory"
                                        : "unlimited locked memory"),
                        HostSoftware.drivers(host).stream(),
                        HostSoftware.libraries().stream())
                .flatMap(facts -> facts)
                .toList();
        return new HostReport(
                Run.Host.current().name(),
                checkup.lines(),
                Stream.of(RunTransport.values()).filter(checkup::canRun).toList(),
                setup,
                System.getenv().entrySet().stream()
                        .filter(variable -> STEERING.matcher(variable.getKey()).matches())
                        .map(variable -> variable.getKey() + "=" + variable.getValue())
                        .sorted()
                        .toList());
    }

    static HostReport read(Reply in) {
        return new HostReport(
                in.text(),
                in.list(Reply::text),
                in.list(item -> RunTransport.valueOf(item.text())),
                in.list(Reply::text),
                in.list(Reply::text));
    }

    Request write() {
        Request out = new Request().text(host);
        return out.list(lines, out::text)
                .list(ready, transport -> out.text(transport.name()))
                .list(setup, out::text)
                .list(variables, out::text);
    }

    /** Its part of the file for a bug report. */
    public List<String> section() {
        return Stream.of(List.of("", "== " + host), lines, List.of(""), setup, List.of(""), variables)
                .flatMap(List::stream)
                .toList();
    }
}
