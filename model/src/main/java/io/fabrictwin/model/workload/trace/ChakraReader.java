package io.fabrictwin.model.workload.trace;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.google.protobuf.ByteString;
import com.google.protobuf.CodedInputStream;
import com.google.protobuf.UnknownFieldSet;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.units.Numbers;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Time;
import io.fabrictwin.model.workload.trace.RankTrace.TraceTask;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.PriorityQueue;
import java.util.Set;
import java.util.TreeMap;

/**
 * Reads one rank's Chakra execution trace, which states its dependencies. The host, compute and communication each get a
 * stream, on which nodes run in the order of their ids as far as their dependencies allow.
 */
final class ChakraReader {
    private static final int MOST_NODES = 5_000_000;

    // Fields of Node and AttributeProto, and values of NodeType, in Chakra's et_def.proto.
    private static final int ID = 1;
    private static final int TYPE = 3;
    private static final int DATA_DEPENDENCIES = 5;
    private static final int DURATION = 7;
    private static final int INPUTS = 8;
    private static final int ATTRIBUTES = 10;
    private static final int ATTRIBUTE_TEXT = 29;
    private static final long METADATA = 1;
    private static final long SEND = 5;
    private static final long RECEIVE = 6;
    private static final long COLLECTIVE = 7;
    private static final long BARRIER = 9;

    private static final Map<Long, CollectiveOp> OPS = Map.of(
            0L,
            CollectiveOp.ALL_REDUCE,
            1L,
            CollectiveOp.REDUCE,
            2L,
            CollectiveOp.ALL_GATHER,
            5L,
            CollectiveOp.BROADCAST,
            6L,
            CollectiveOp.ALL_TO_ALL,
            7L,
            CollectiveOp.REDUCE_SCATTER,
            8L,
            CollectiveOp.REDUCE_SCATTER,
            BARRIER,
            CollectiveOp.ALL_REDUCE);

    private record ChakraNode(long stream, long duration, List<Long> dependencies, List<RecordedCall> calls) {}

    private final Path file;
    private final int world;
    private final Map<Long, ChakraNode> nodes = new TreeMap<>();
    private final Map<String, ProcessGroup> groups = new HashMap<>();
    private final Set<String> unknownGroups = new LinkedHashSet<>();
    private final Set<String> remarks = new LinkedHashSet<>();

    private ChakraReader(Path file, int world) {
        this.file = file;
        this.world = world;
    }

    /** The file names neither its rank nor its job's size. */
    static RankTrace read(TraceStream in, Path file, int rank, int world) throws IOException {
        ChakraReader reader = new ChakraReader(file, world);
        CodedInputStream messages = CodedInputStream.newInstance(in);
        messages.skipRawBytes(messages.readRawVarint32()); // the metadata
        for (int count = 1; !messages.isAtEnd(); count++) {
            if (count > MOST_NODES) {
                throw new BadInputException(file + ": the trace is past the limit of " + Numbers.grouped(MOST_NODES)
                        + " nodes; record one step");
            }
            reader.accept(UnknownFieldSet.parseFrom(in.event(messages::readBytes)));
            messages.resetSizeCounter();
        }
        if (reader.unknownGroups.size() > 1) {
            throw new BadInputException(file + ": the trace has several process groups and does not list their ranks;"
                    + " give the profiler's own trace in its place");
        }
        reader.remarks.add("Compute and the host keep the durations and dependencies that the Chakra trace states.");
        return new RankTrace(
                file, rank, world, Map.copyOf(reader.groups), 0, reader.tasks(), List.of(), reader.remarks);
    }

    private void accept(UnknownFieldSet node) throws IOException {
        Map<String, UnknownFieldSet> attributes = new HashMap<>();
        for (ByteString bytes : node.getField(ATTRIBUTES).getLengthDelimitedList()) {
            UnknownFieldSet attribute = UnknownFieldSet.parseFrom(bytes);
            attributes.put(text(attribute, 1), attribute);
        }
        long type = number(node, TYPE);
        if (type == METADATA) {
            for (ByteString inputs : node.getField(INPUTS).getLengthDelimitedList()) {
                learnGroups(text(UnknownFieldSet.parseFrom(inputs), 1));
            }
        }
        boolean onHost = value(attributes, "is_cpu_op") != 0;
        List<RecordedCall> calls = !onHost && type >= SEND && type <= COLLECTIVE ? calls(type, attributes) : List.of();
        List<Long> dependencies =
                new ArrayList<>(node.getField(DATA_DEPENDENCIES).getVarintList());
        for (ByteString packed : node.getField(DATA_DEPENDENCIES).getLengthDelimitedList()) {
            for (CodedInputStream ids = packed.newCodedInput(); !ids.isAtEnd(); ) {
                dependencies.add(ids.readUInt64());
            }
        }
        long micros = number(node, DURATION);
        if (micros < 0 || micros > Time.toMicros(Time.MAX)) {
            throw new BadInputException(file + ": a node lasts past the limit of a day; convert the trace again");
        }
        nodes.put(
                number(node, ID),
                new ChakraNode(
                        onHost ? RankTrace.HOST : calls.isEmpty() ? 0 : 1, micros * 1_000_000, dependencies, calls));
    }

    /** PyTorch lists its groups as JSON inside a Python list. No ranks means all of them. */
    private void learnGroups(String inputs) throws IOException {
        int start = inputs.indexOf("[{");
        int end = inputs.lastIndexOf("}]");
        if (start < 0 || end < start || !inputs.contains("pg_name")) {
            return;
        }
        for (JsonNode group : new ObjectMapper().readTree(inputs.substring(start, end + 2))) {
            List<Integer> ranks = new ArrayList<>();
            group.path("ranks").forEach(member -> ranks.add(member.asInt()));
            groups.put(
                    group.path("pg_name").asText(),
                    ranks.isEmpty()
                            ? ProcessGroup.world(world)
                            : new ProcessGroup(group.path("pg_desc").asText("group"), ranks));
        }
    }

    private List<RecordedCall> calls(long type, Map<String, UnknownFieldSet> attributes) {
        long bytes = value(attributes, "comm_size");
        long kind = value(attributes, "comm_type");
        if ((!attributes.containsKey("comm_size") && kind != BARRIER) || bytes < 0 || bytes > Size.MAX / world) {
            throw new BadInputException(
                    file + ": a communication node has no usable comm_size; convert the trace again");
        }
        if (type != COLLECTIVE) {
            int peer = (int) value(attributes, type == RECEIVE ? "comm_src" : "comm_dst");
            return List.of(
                    new RecordedCall("", CollectiveOp.SEND_RECV, bytes, Dtype.FP8, type == RECEIVE, peer, List.of()));
        }
        CollectiveOp op = OPS.get(kind);
        if (op == null) {
            remarks.add("Calls that are not modelled, such as gather and scatter, keep their recorded times.");
            return List.of();
        }
        String name = text(attributes.getOrDefault("pg_name", UnknownFieldSet.getDefaultInstance()), ATTRIBUTE_TEXT);
        ProcessGroup group = groups.get(name);
        if (group == null) {
            unknownGroups.add(name);
        }
        // Chakra gives the input's size, which for an all-gather is one rank's share.
        long members = op != CollectiveOp.ALL_GATHER
                ? 1
                : group == null ? world : group.ranks().size();
        return List.of(RecordedCall.collective(group == null ? "" : name, op, bytes * members, Dtype.FP32));
    }

    private List<TraceTask> tasks() {
        Map<Long, List<Long>> dependants = new HashMap<>();
        Map<Long, Integer> missing = new HashMap<>();
        PriorityQueue<Long> ready = new PriorityQueue<>();
        nodes.forEach((id, node) -> {
            node.dependencies.removeIf(other -> !nodes.containsKey(other));
            node.dependencies.forEach(other ->
                    dependants.computeIfAbsent(other, any -> new ArrayList<>()).add(id));
            missing.put(id, node.dependencies.size());
            if (node.dependencies.isEmpty()) {
                ready.add(id);
            }
        });
        Map<Long, Integer> places = new HashMap<>();
        List<TraceTask> tasks = new ArrayList<>();
        while (!ready.isEmpty()) {
            long id = ready.remove();
            ChakraNode node = Objects.requireNonNull(nodes.get(id));
            List<Integer> after = node.dependencies.stream()
                    .map(other -> places.getOrDefault(other, -1))
                    .filter(other -> tasks.get(other).stream() != node.stream)
                    .toList();
            boolean onHost = node.stream == RankTrace.HOST;
            places.put(id, tasks.size());
            tasks.add(new TraceTask(
                    node.stream, 0, after, onHost ? node.duration : 0, onHost ? 0 : node.duration, node.calls, 0));
            dependants.getOrDefault(id, List.of()).stream()
                    .filter(next -> missing.merge(next, -1, Integer::sum) == 0)
                    .forEach(ready::add);
        }
        if (tasks.isEmpty() || tasks.size() < nodes.size()) {
            throw new BadInputException(file + ": the trace has no nodes, or their dependencies form a cycle; give the"
                    + " profiler's own trace in its place");
        }
        return tasks;
    }

    private static long number(UnknownFieldSet message, int field) {
        List<Long> values = message.getField(field).getVarintList();
        return values.isEmpty() ? 0 : values.get(values.size() - 1);
    }

    private static String text(UnknownFieldSet message, int field) {
        return message.getField(field).getLengthDelimitedList().stream()
                .map(ByteString::toStringUtf8)
                .findFirst()
                .orElse("");
    }

    /** An attribute's whole number, whichever width its writer chose; 0 if it is missing. */
    private static long value(Map<String, UnknownFieldSet> attributes, String name) {
        return attributes.getOrDefault(name, UnknownFieldSet.getDefaultInstance()).asMap().values().stream()
                .flatMap(field -> field.getVarintList().stream())
                .findFirst()
                .orElse(0L);
    }
}
