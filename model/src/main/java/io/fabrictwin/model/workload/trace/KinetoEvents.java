package io.fabrictwin.model.workload.trace;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.units.Numbers;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * The few events of a PyTorch profiler's trace that a replay needs. The file is streamed and the rest is dropped, so
 * memory follows the kernels. Times are the file's microseconds.
 */
final class KinetoEvents {
    private static final int MOST_EVENTS = 20_000_000;
    private static final Pattern LIBRARY_KERNEL = Pattern.compile("(?:void )?(?:nccl|rccl|msccl)\\w*Kernel.*");
    private static final Pattern OTHER_TRAFFIC =
            Pattern.compile("cross_device_reduce|deep_ep|internode|intranode|nvshmem|multimem|one_shot_all_reduce");

    /** @param described the call's own description, which newer files put on the kernel */
    record GpuSpan(
            double start,
            double end,
            long stream,
            long correlation,
            boolean communicates,
            @Nullable JsonNode described) {}

    /** A call of the runtime that may launch a kernel. */
    record HostLaunch(double time, long thread) {}

    /** A span on a host thread. {@code args} is null where only its time matters. */
    record HostSpan(
            double start,
            double end,
            long thread,
            String name,
            @Nullable JsonNode args) {}

    final Path file;
    final List<GpuSpan> kernels = new ArrayList<>();
    final Map<Long, HostLaunch> launches = new HashMap<>();
    /** PyTorch's records of its calls of the library, and its annotations round them. */
    final List<HostSpan> records = new ArrayList<>();

    final List<HostSpan> annotations = new ArrayList<>();
    /** Where the host waited for the GPU, and where it told one stream to wait for another. */
    final List<HostSpan> synchronisations = new ArrayList<>();

    final List<HostLaunch> streamWaits = new ArrayList<>();
    final List<Double> stepStarts = new ArrayList<>();
    final Map<String, ProcessGroup> groups = new HashMap<>();
    final Set<String> remarks = new LinkedHashSet<>();
    int rank;
    int world;
    double baseMicros;
    boolean isKineto;

    private KinetoEvents(Path file) {
        this.file = file;
    }

    static KinetoEvents read(TraceStream in, Path file) throws IOException {
        KinetoEvents events = new KinetoEvents(file);
        // Python writes NaN where a tool has rewritten the trace.
        ObjectMapper mapper = JsonMapper.builder()
                .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
                .build();
        try (JsonParser json = mapper.createParser(in)) {
            if (json.nextToken() != JsonToken.START_OBJECT) {
                return events;
            }
            while (json.nextToken() == JsonToken.FIELD_NAME) {
                String field = json.currentName();
                JsonToken value = json.nextToken();
                if (field.equals("traceEvents") && value == JsonToken.START_ARRAY) {
                    events.isKineto = true;
                    while (json.nextToken() != JsonToken.END_ARRAY) {
                        events.accept(in.event(() -> mapper.readTree(json)));
                    }
                } else if (field.equals("distributedInfo")) {
                    events.describeJob(in.event(() -> mapper.readTree(json)));
                } else if (field.equals("baseTimeNanoseconds")) {
                    events.baseMicros = json.getValueAsLong() / 1e3;
                } else {
                    json.skipChildren();
                }
            }
        }
        return events;
    }

    private void describeJob(JsonNode info) {
        rank = (int) number(info, "rank", "distributedInfo");
        world = (int) number(info, "world_size", "distributedInfo");
        if (world < 0 || world > Limits.RANKS || rank < 0 || rank >= Math.max(1, world)) {
            throw new BadInputException(
                    file + ": distributedInfo has rank " + rank + " of " + world + "; record the trace again");
        }
        for (JsonNode group : info.path("pg_config")) {
            List<Integer> ranks = new ArrayList<>();
            group.path("ranks").forEach(member -> ranks.add(member.asInt()));
            if (!ranks.isEmpty()) {
                groups.put(
                        group.path("pg_name").asText(),
                        new ProcessGroup(group.path("pg_desc").asText("group"), ranks));
            }
        }
    }

    private void accept(JsonNode event) {
        if (!event.path("ph").asText().equals("X")) {
            return;
        }
        String name = event.path("name").asText();
        JsonNode args = event.path("args");
        double start = number(event, "ts", "an event");
        double end = start + Math.max(0, number(event, "dur", "an event"));
        long thread = event.path("tid").asLong();
        switch (event.path("cat").asText().toLowerCase(Locale.ROOT)) {
            case "kernel", "gpu_memcpy", "gpu_memset", "memcpy", "memset" -> kernel(name, start, end, args);
            case "cuda_runtime", "cuda_driver", "runtime" ->
                runtime(new HostSpan(start, end, thread, name, null), args);
            case "cpu_op", "user_annotation", "operator" -> {
                if (name.startsWith("ProfilerStep")) {
                    stepStarts.add(start);
                } else if (name.startsWith("nccl:")) {
                    annotations.add(new HostSpan(start, end, thread, name, args));
                } else if (name.equals("record_param_comms") && args.has(KinetoCalls.NAME)) {
                    records.add(new HostSpan(start, end, thread, name, args));
                }
            }
            default -> {}
        }
        if (kernels.size()
                        + launches.size()
                        + records.size()
                        + annotations.size()
                        + streamWaits.size()
                        + synchronisations.size()
                > MOST_EVENTS) {
            throw new BadInputException(file + ": the trace is past the limit of " + Numbers.grouped(MOST_EVENTS)
                    + " kernels and launches; record fewer steps");
        }
    }

    /** 0 if the field is missing. */
    private double number(JsonNode owner, String field, String where) {
        double value = owner.has(field) ? owner.path(field).asDouble(Double.NaN) : 0;
        if (!Double.isFinite(value)) {
            throw new BadInputException(
                    file + ": " + where + " has a " + field + " that is no number; export the trace again, unedited");
        }
        return value;
    }

    private void kernel(String name, double start, double end, JsonNode args) {
        boolean communicates = LIBRARY_KERNEL.matcher(name).matches();
        if (!communicates && OTHER_TRAFFIC.matcher(name).find()) {
            remarks.add(
                    "Kernels that communicate outside the library, such as DeepEP's or AITER's, keep their recorded times.");
        }
        kernels.add(new GpuSpan(
                start,
                end,
                args.path("stream").asLong(),
                args.path("correlation").asLong(-1),
                communicates,
                communicates && args.has(KinetoCalls.NAME) ? args : null));
    }

    private void runtime(HostSpan call, JsonNode args) {
        if (call.name.endsWith("StreamWaitEvent")) {
            streamWaits.add(new HostLaunch(call.start, call.thread));
        } else if (call.name.endsWith("Synchronize")) {
            synchronisations.add(call);
        } else if (call.name.contains("Launch") || call.name.contains("Mem")) {
            launches.put(args.path("correlation").asLong(), new HostLaunch(call.start, call.thread));
            if (call.name.equals("hipMemcpyWithStream") || call.name.endsWith("Memcpy")) {
                synchronisations.add(call);
            }
        }
    }
}
