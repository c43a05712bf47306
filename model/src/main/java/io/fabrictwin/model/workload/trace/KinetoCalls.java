package io.fabrictwin.model.workload.trace;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.workload.trace.KinetoEvents.GpuSpan;
import io.fabrictwin.model.workload.trace.KinetoEvents.HostLaunch;
import io.fabrictwin.model.workload.trace.KinetoEvents.HostSpan;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * Finds what each of the library's kernels moved. Newer files say so on the kernel. Coalesced calls say it only in the
 * host's records before the launch, and the oldest files only in the shapes of an annotation round it.
 */
final class KinetoCalls {
    static final String NAME = "Collective name";

    private static final Pattern WHOLE_NUMBER = Pattern.compile("\\d{1,15}");
    private static final Pattern BITS = Pattern.compile("(?:int|float|complex)(8|16|32|64|128)");
    private static final Map<String, Integer> WIDTHS = Map.of(
            "double", 8, "long", 8, "float", 4, "int", 4, "half", 2, "short", 2, "char", 1, "byte", 1, "bool", 1);

    private final KinetoEvents events;
    private final Map<Long, Deque<HostSpan>> records;
    private final Map<Long, Deque<HostSpan>> annotations;

    KinetoCalls(KinetoEvents events) {
        this.events = events;
        records = byThread(events.records);
        annotations = byThread(events.annotations);
    }

    private static Map<Long, Deque<HostSpan>> byThread(List<HostSpan> spans) {
        Map<Long, Deque<HostSpan>> threads = new HashMap<>();
        spans.stream().sorted(Comparator.comparingDouble(HostSpan::start)).forEach(span -> threads.computeIfAbsent(
                        span.thread(), thread -> new ArrayDeque<>())
                .add(span));
        return threads;
    }

    /** Asked in the order of launching. Empty for a call that keeps its recorded time. */
    List<RecordedCall> of(GpuSpan kernel, HostLaunch launch) {
        List<JsonNode> recorded = before(records, launch).stream()
                .filter(args ->
                        !List.of("wait", "init").contains(args.path(NAME).asText()))
                .toList();
        List<HostSpan> around = spansBefore(annotations, launch);
        JsonNode own = kernel.described();
        if (own != null && !isSendOrReceive(own)) {
            return described(own).stream().toList();
        }
        if (!recorded.isEmpty() || own != null) {
            return coalesced((recorded.isEmpty() ? List.of(own) : recorded)
                    .stream().flatMap(args -> described(args).stream()).toList());
        }
        if (around.isEmpty()) {
            throw withoutSizes();
        }
        return annotated(around.get(around.size() - 1)).stream().toList();
    }

    private static List<JsonNode> before(Map<Long, Deque<HostSpan>> threads, HostLaunch launch) {
        List<JsonNode> args = new ArrayList<>();
        for (HostSpan span : spansBefore(threads, launch)) {
            Optional.ofNullable(span.args()).ifPresent(args::add);
        }
        return args;
    }

    private static List<HostSpan> spansBefore(Map<Long, Deque<HostSpan>> threads, HostLaunch launch) {
        Deque<HostSpan> pending = threads.getOrDefault(launch.thread(), new ArrayDeque<>());
        List<HostSpan> taken = new ArrayList<>();
        while (!pending.isEmpty() && pending.getFirst().start() <= launch.time()) {
            taken.add(pending.removeFirst());
        }
        return taken;
    }

    /** Sends and receives stay apart. Collectives of one kind in one kernel count as one. */
    private static List<RecordedCall> coalesced(List<RecordedCall> calls) {
        if (calls.isEmpty()) {
            return calls;
        }
        RecordedCall last = calls.get(calls.size() - 1);
        List<RecordedCall> alike = calls.stream()
                .filter(call -> call.op() == last.op() && call.group().equals(last.group()))
                .toList();
        if (last.isSendOrReceive() || alike.size() == 1) {
            return alike;
        }
        return List.of(RecordedCall.collective(
                last.group(),
                last.op(),
                alike.stream().mapToLong(RecordedCall::bytes).sum(),
                last.dtype()));
    }

    private static boolean isSendOrReceive(JsonNode args) {
        return List.of("send", "recv").contains(args.path(NAME).asText());
    }

    private Optional<RecordedCall> described(JsonNode args) {
        String name = args.path(NAME).asText();
        String group = args.path("Process Group Name").asText();
        learnGroup(group, args);
        String type = args.path("dtype").asText("float");
        long sent = checked(args.path("In msg nelems").asDouble() * width(type));
        long received = checked(args.path("Out msg nelems").asDouble() * width(type));
        if (args.path("Group size").asInt() == 1) {
            return Optional.empty();
        }
        if (isSendOrReceive(args)) {
            boolean receives = name.equals("recv");
            JsonNode peer = args.path(receives ? "Src Rank" : "Dst Rank");
            if (!peer.canConvertToInt()) {
                throw new BadInputException(
                        events.file
                                + ": a send or a receive does not name its peer; record the trace again with PyTorch 2.5 or later");
            }
            return Optional.of(new RecordedCall(
                    group,
                    CollectiveOp.SEND_RECV,
                    Math.max(sent, received),
                    dtype(type),
                    receives,
                    peer.asInt(),
                    List.of()));
        }
        return op(name).map(op -> op == CollectiveOp.ALL_TO_ALL
                ? new RecordedCall(group, op, sent, dtype(type), false, -1, splits(args, sent))
                : RecordedCall.collective(group, op, Math.max(sent, received), dtype(type)));
    }

    /** Lists are cut past 30 items, so only a whole one is used. Its entries are rows, not bytes. */
    private static List<Long> splits(JsonNode args, long bytes) {
        List<Long> rows = numbers(args.path("In split size").asText());
        long total = rows.stream().mapToLong(Long::longValue).sum();
        return total == 0 || rows.size() != args.path("Group size").asInt()
                ? List.of()
                : rows.stream().map(each -> each * (bytes / total)).toList();
    }

    /** Older files have no pg_config. A list of ranks that is cut short still gives its start and stride. */
    private void learnGroup(String name, JsonNode args) {
        List<Long> listed = numbers(args.path("Process Group Ranks").asText());
        int size = args.path("Group size").asInt();
        if (events.groups.containsKey(name) || listed.size() < 2 || size > Math.max(events.world, listed.size())) {
            return;
        }
        long stride = listed.get(1) - listed.get(0);
        List<Integer> ranks = IntStream.range(0, size)
                .mapToObj(i -> (int) (listed.size() == size ? listed.get(i) : listed.get(0) + i * stride))
                .toList();
        events.groups.put(
                name, new ProcessGroup(args.path("Process Group Description").asText("group"), ranks));
    }

    private static List<Long> numbers(String text) {
        return WHOLE_NUMBER
                .matcher(text)
                .results()
                .map(MatchResult::group)
                .map(Long::valueOf)
                .toList();
    }

    private Optional<RecordedCall> annotated(HostSpan annotation) {
        JsonNode args = annotation.args();
        if (args == null
                || !args.path("Input Dims").path(0).isArray()
                || annotation.name().matches("nccl:(send|recv|coal).*")) {
            throw withoutSizes();
        }
        String type = args.path("Input type").path(0).asText();
        double elements = 1;
        for (JsonNode dimension : args.path("Input Dims").path(0)) {
            elements *= dimension.asLong();
        }
        double bytes = elements * width(type);
        events.remarks.add("This trace names no process groups, so every call is taken to span all ranks.");
        return op(annotation.name())
                .map(op -> RecordedCall.collective(
                        "", op, checked(op == CollectiveOp.ALL_GATHER ? bytes * events.world : bytes), dtype(type)));
    }

    private Optional<CollectiveOp> op(String name) {
        String word = name.toLowerCase(Locale.ROOT).replaceAll("^nccl:|_", "");
        if (word.equals("barrier")) {
            return Optional.of(CollectiveOp.ALL_REDUCE);
        }
        // The enum lists all-reduce and reduce-scatter before reduce.
        for (CollectiveOp op : CollectiveOp.values()) {
            if (word.startsWith(op.toString().replace("-", ""))) {
                return Optional.of(op);
            }
        }
        events.remarks.add("Calls that are not modelled, such as gather and scatter, keep their recorded times.");
        return Optional.empty();
    }

    private long checked(double bytes) {
        if (bytes < 0 || bytes > Size.MAX) {
            throw new BadInputException(events.file + ": a call has " + bytes + " bytes; record the trace again");
        }
        return (long) bytes;
    }

    private int width(String type) {
        String word = type.toLowerCase(Locale.ROOT);
        return BITS.matcher(word)
                .results()
                .map(bits -> Integer.parseInt(bits.group(1)) / 8)
                .findFirst()
                .or(() -> WIDTHS.keySet().stream()
                        .filter(word::contains)
                        .min(Comparator.comparing((String key) -> key.equals("int"))
                                .thenComparing(Comparator.naturalOrder()))
                        .map(WIDTHS::get))
                .orElseThrow(() -> new BadInputException(events.file + ": a call has the element type '" + type
                        + "', whose size is not known; report it"));
    }

    /** Only the width matters to a replay. */
    private Dtype dtype(String type) {
        return width(type) >= 4 ? Dtype.FP32 : width(type) == 2 ? Dtype.BF16 : Dtype.FP8;
    }

    private BadInputException withoutSizes() {
        return new BadInputException(events.file
                + ": the collectives in this trace have no sizes. Record it with PyTorch 2.4 or later, as in"
                + " torch.profiler.profile(activities=[CPU, CUDA], record_shapes=True), outside any CUDA graph");
    }
}
