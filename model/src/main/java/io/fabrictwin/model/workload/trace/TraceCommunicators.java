package io.fabrictwin.model.workload.trace;

import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.trace.RankTrace.TraceTask;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;

/**
 * Makes a communicator of each kind of process group in a recording, and declares its calls. On a cluster of another size
 * the outermost group is taken to be the data-parallel one, and grows or shrinks. All other groups repeat.
 */
final class TraceCommunicators {
    /**
     * Alike process groups, such as all the tensor-parallel ones.
     *
     * @param members only for a group of uneven ranks, which has no others like it
     * @param ordinal tells apart one rank's groups that are otherwise alike
     */
    private record GroupKind(String description, int size, int stride, List<Integer> members, int ordinal) {}

    /** The calls of one kind of group, for each recorded rank in it. Sends and receives are not counted in their order. */
    private static final class GroupCalls {
        final Map<Integer, List<RecordedCall>> collectives = new TreeMap<>();
        final Map<Integer, List<RecordedCall>> sends = new TreeMap<>();
        final Map<Integer, ProcessGroup> groups = new HashMap<>();
    }

    private final Recording recording;
    private final int ranks;
    private final IdentityHashMap<RecordedCall, Call> declared = new IdentityHashMap<>();
    private final List<String> remarks = new ArrayList<>();

    TraceCommunicators(Recording recording, Library library, int ranks) {
        this.recording = recording;
        this.ranks = ranks;
        Map<GroupKind, GroupCalls> kinds = new LinkedHashMap<>();
        recording.ranks().forEach(trace -> collect(trace, kinds));
        Map<String, Integer> names = new HashMap<>();
        kinds.forEach((kind, calls) -> {
            int uses = names.merge(kind.description, 1, Integer::sum);
            Communicator comm =
                    library.communicator(kind.description + (uses > 1 ? " " + uses : ""), groups(kind, calls));
            calls.collectives.forEach((rank, own) -> declareCollectives(comm, calls, rank, own));
            calls.sends.forEach((rank, own) -> own.forEach(call -> declareSend(comm, rank, call)));
        });
        if (ranks != recording.world()) {
            remarks.add("The recorded job of " + recording.world() + " ranks is replayed on " + ranks
                    + ". Each rank keeps its compute, and calls keep their sizes.");
        }
    }

    private void collect(RankTrace trace, Map<GroupKind, GroupCalls> kinds) {
        Map<String, GroupKind> own = new HashMap<>();
        for (TraceTask task : trace.tasks()) {
            for (RecordedCall call : task.calls()) {
                ProcessGroup group = trace.group(call.group(), recording.world());
                GroupKind kind = own.get(call.group());
                if (kind == null) {
                    kind = kindOf(trace, call.group(), group);
                    own.put(call.group(), kind);
                }
                GroupCalls calls = kinds.computeIfAbsent(kind, any -> new GroupCalls());
                calls.groups.put(trace.rank(), group);
                (call.isSendOrReceive() ? calls.sends : calls.collectives)
                        .computeIfAbsent(trace.rank(), rank -> new ArrayList<>())
                        .add(call);
            }
        }
    }

    private GroupKind kindOf(RankTrace trace, String name, ProcessGroup group) {
        if (!group.ranks().contains(trace.rank())
                || group.ranks().stream().anyMatch(rank -> rank < 0 || rank >= recording.world())) {
            throw refusal(
                    trace,
                    "process group " + name + " has ranks " + group.ranks()
                            + ", which do not fit this rank and job; record the trace again");
        }
        int stride = group.stride(recording.world());
        long earlier = trace.groups().entrySet().stream()
                .filter(other ->
                        other.getValue().equals(group) && other.getKey().compareTo(name) < 0)
                .count();
        return new GroupKind(
                group.description(), group.ranks().size(), stride, stride == 0 ? group.ranks() : List.of(), (int)
                        earlier);
    }

    private RankGroups groups(GroupKind kind, GroupCalls calls) {
        RankTrace first = recording.ranks().get(0);
        int world = recording.world();
        if (!recording.hasEveryRank() && (kind.stride == 0 || !calls.sends.isEmpty())) {
            throw refusal(
                    first,
                    "this rank has sends or an uneven group, so it cannot stand for its peers; give a folder with every rank's trace");
        }
        if (kind.stride == 0) {
            if (ranks != world) {
                throw misfit(first, "exactly " + world);
            }
            return RankGroups.of(
                    kind.members.stream().mapToInt(Integer::intValue).toArray());
        }
        boolean outermost = kind.size * kind.stride == world && calls.sends.isEmpty();
        int unit = outermost ? kind.stride : world;
        if (ranks % unit != 0) {
            throw misfit(first, "a multiple of " + unit);
        }
        if (outermost && ranks != world) {
            remarks.add("Group " + kind.description + " is taken to be data-parallel, and has " + ranks / kind.stride
                    + " ranks in place of " + kind.size + ".");
        }
        return RankGroups.strided(ranks, outermost ? ranks / kind.stride : kind.size, kind.stride);
    }

    private BadInputException misfit(RankTrace trace, String needed) {
        return refusal(
                trace,
                "the groups of this job of " + recording.world() + " ranks need " + needed
                        + " ranks, and the cluster has " + ranks + "; set cluster.nodes and cluster.gpus_per_node");
    }

    /** Members must agree on each call, so they all take the first one's size. */
    private void declareCollectives(Communicator comm, GroupCalls calls, int rank, List<RecordedCall> own) {
        List<Integer> members = Objects.requireNonNull(calls.groups.get(rank)).ranks();
        List<List<RecordedCall>> all = recording.hasEveryRank()
                ? members.stream()
                        .map(member -> calls.collectives.getOrDefault(member, List.of()))
                        .toList()
                : List.of(own);
        if (recording.hasEveryRank() && rank != members.get(0) && !all.get(0).isEmpty()) {
            return;
        }
        for (int i = 0; i < all.stream().mapToInt(List::size).max().orElseThrow(); i++) {
            int index = i;
            if (!all.stream()
                    .allMatch(theirs -> index < theirs.size()
                            && index < own.size()
                            && theirs.get(index).op() == own.get(index).op())) {
                throw refusal(
                        recording.ranks().get(rank),
                        "the ranks of one group disagree on their call " + (i + 1)
                                + "; record the same steps on every rank");
            }
            List<RecordedCall> together =
                    all.stream().map(theirs -> theirs.get(index)).toList();
            Call call = declare(comm, members, together);
            together.forEach(each -> declared.put(each, call));
        }
    }

    private Call declare(Communicator comm, List<Integer> members, List<RecordedCall> together) {
        RecordedCall first = together.get(0);
        int size = comm.groups().size();
        boolean uneven = together.stream().anyMatch(call -> !call.splits().isEmpty() || call.bytes() != first.bytes());
        if (first.op() == CollectiveOp.ALL_TO_ALL
                && uneven
                && together.size() == members.size()
                && size == members.size()) {
            RankGroups groups = comm.groups();
            return comm.allToAll(
                    (from, to) -> {
                        RecordedCall sent = together.get(groups.indexOf(from));
                        return sent.splits().isEmpty()
                                ? sent.bytes() / size
                                : sent.splits().get(groups.indexOf(to));
                    },
                    first.dtype());
        }
        long bytes = (long)
                together.stream().mapToLong(RecordedCall::bytes).average().orElseThrow();
        return comm.call(
                first.op(),
                whole(bytes, (long) first.dtype().bytes() * (first.op().isDivided() ? size : 1)),
                first.dtype());
    }

    private void declareSend(Communicator comm, int rank, RecordedCall call) {
        int index = comm.groups().indexOf(rank);
        if (call.peer() < 0 || call.peer() >= comm.groups().size()) {
            throw refusal(
                    recording.ranks().get(rank),
                    "a send or a receive names peer " + call.peer()
                            + ", which its group does not have; record the trace again");
        }
        int distance = call.receives() ? index - call.peer() : call.peer() - index;
        declared.put(
                call, comm.sendRecv(distance, whole(call.bytes(), call.dtype().bytes()), call.dtype()));
    }

    private static long whole(long bytes, long unit) {
        return Sizes.roundUp(Math.max(1, bytes), unit);
    }

    private static BadInputException refusal(RankTrace trace, String message) {
        return new BadInputException(trace.file() + ": " + message);
    }

    Call of(RecordedCall call) {
        return Objects.requireNonNull(declared.get(call));
    }

    List<String> remarks() {
        return remarks;
    }
}
