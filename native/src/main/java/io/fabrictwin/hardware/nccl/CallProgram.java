package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.nic.Footprint;
import io.fabrictwin.hardware.program.Budget;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.StreamProgram;
import io.fabrictwin.model.units.Size;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.stream.IntStream;

/** A plan that is made of library calls: its communicators, and what each rank's host issues. It needs no library. */
public final class CallProgram {
    /** nccl-tests' default. */
    private static final int BACK_TO_BACK = 20;

    /** A rank's two JVMs, and the library's own buffers. */
    private static final long PROCESS_BYTES = 256 * Size.MIB;

    private final Plan plan;
    private final StreamProgram program;
    private final Map<String, RankGroups> communicators = new LinkedHashMap<>();
    private final SortedMap<Integer, HostSteps> ranks = new TreeMap<>();

    /** @throws BadInputException if the plan has more than streams of calls and compute */
    public CallProgram(Plan plan) {
        Budget.checkRanks(plan);
        if (plan.jobs().size() != 1
                || plan.programs().size() != 1
                || plan.programs().get(0).calls().isEmpty()
                || IntStream.range(0, plan.ranks())
                        .anyMatch(rank -> !plan.lanesByRank().apply(rank).isEmpty())) {
            throw notCalls("this is not one workload made of library calls, as collective is");
        }
        this.plan = plan;
        program = plan.programs().get(0);
        program.calls().forEach(call -> communicators.putIfAbsent(call.communicator(), call.groups()));
        for (int rank = 0; rank < plan.ranks(); rank++) {
            HostSteps steps = new HostSteps(plan, rank, communicatorsOf(rank));
            if (!communicatorsOf(rank).isEmpty() || !steps.timed().isEmpty()) {
                ranks.put(rank, steps);
            }
        }
    }

    static BadInputException notCalls(String problem) {
        return new BadInputException(
                problem + ", so nccl and rccl cannot run it; use --transport efa, verbs, tcp or shm,"
                        + " or cuda or hip within a node");
    }

    private List<String> communicatorsOf(int rank) {
        return communicators.keySet().stream()
                .filter(name -> Objects.requireNonNull(communicators.get(name)).groupOf(rank) >= 0)
                .toList();
    }

    Plan plan() {
        return plan;
    }

    /** The ranks of each communicator, in the order in which all make them. */
    List<List<Integer>> groups() {
        return communicators.values().stream()
                .flatMap(
                        groups -> IntStream.range(0, groups.count()).mapToObj(group -> IntStream.range(0, groups.size())
                                .mapToObj(index -> groups.rank(group, index))
                                .toList()))
                .toList();
    }

    SortedMap<Integer, HostSteps> ranks() {
        return Collections.unmodifiableSortedMap(ranks);
    }

    /** Whether it is a benchmark of one call, which is timed as nccl-tests times it. */
    boolean isOneCall() {
        List<LibraryCall> calls = program.calls();
        return calls.size() == 1 && ranks.values().stream().allMatch(HostSteps::onlyCalls);
    }

    /** How often one timed run issues the whole program. */
    public int iterations() {
        return isOneCall() ? (BACK_TO_BACK + rounds() - 1) / rounds() : 1;
    }

    /** In one pass through the program. */
    public int rounds() {
        return ranks.values().stream().mapToInt(HostSteps::rounds).max().orElseThrow();
    }

    public Footprint footprint() {
        return new Footprint(
                plan.cluster(),
                ranks.entrySet().stream()
                        .map(rank -> new Footprint.Rank(
                                rank.getKey(), PROCESS_BYTES, rank.getValue().gpuBytes()))
                        .toList());
    }
}
