package io.fabrictwin.hardware.nccl;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankTeam;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.hardware.gpu.GpuInfo;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.nccl.NcclSessions.Session;
import io.fabrictwin.hardware.nccl.NcclSessions.Setup;
import io.fabrictwin.hardware.nccl.NcclSessions.Stalled;
import io.fabrictwin.hardware.nic.RankPlacement;
import io.fabrictwin.hardware.program.Structs;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.engine.Engine;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Outcome;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * Measures one point's calls on the installed library, as often as it is asked. The first time, it also makes them in
 * other processes with the library's log on, to learn what that chose, since logging would slow the timed calls.
 */
public final class NcclEngine implements Engine {
    private final RankGroup group;
    private final NcclSessions sessions;
    private final Map<String, String> variables;
    private final int warmUps;
    private final Duration timeout;
    private Optional<List<LibraryChoice>> choices = Optional.empty();

    /**
     * @param variables the point's own, which the library's processes get beside the rank's
     * @param timeout how long one run of the calls may take before it is a hang
     */
    public NcclEngine(
            RankGroup group, NcclSessions sessions, Map<String, String> variables, int warmUps, Duration timeout) {
        this.group = group;
        this.sessions = sessions;
        this.variables = variables;
        this.warmUps = warmUps;
        this.timeout = timeout;
    }

    @Override
    public String name() {
        return Repeats.ENGINE;
    }

    @Override
    public Outcome evaluate(Plan plan) {
        CallProgram program = new CallProgram(plan);
        RankPlacement placement = new RankPlacement(program.footprint(), group.members());
        try {
            return measure(program, placement, group.team(placement.members()));
        } catch (HostException | RankTeam.Lost e) {
            sessions.forget();
            throw new HostException(String.valueOf(e.getMessage()), e);
        }
    }

    private Outcome measure(CallProgram program, RankPlacement placement, RankTeam team) {
        SortedMap<Integer, GpuInfo> gpus = new TreeMap<>();
        Map<Integer, Integer> indices = new HashMap<>();
        team.ask(rank -> NcclRank.devices(sessions.library())).forEach((rank, answer) -> {
            List<GpuInfo> visible = answer.list(GpuInfo::read);
            int index = placement.seatOf(rank).gpu() % visible.size();
            indices.put(rank, index);
            gpus.put(rank, visible.get(index));
        });
        NcclOutcome outcome = new NcclOutcome(sessions.library(), program, placement, gpus);
        SortedMap<Integer, NcclSessions.Seat> seats = new TreeMap<>();
        placement
                .members()
                .forEach((rank, process) -> seats.put(
                        rank,
                        new NcclSessions.Seat(
                                process,
                                Objects.requireNonNull(indices.get(rank)),
                                variablesOf(rank, program, placement, outcome.sharesGpus()))));
        try {
            if (choices.isEmpty()) {
                Session logging = sessions.open(team, new Setup(seats, program.groups(), true));
                outcome.ranOn(logging.version);
                check(team, logging, program);
                choices = Optional.of(logging.newChoices(team));
                logging.call(team, "nccl_unload", once(), timeout);
            }
            Session session = sessions.open(team, new Setup(seats, program.groups(), false));
            outcome.ranOn(session.version);
            SortedMap<Integer, List<Reply>> checks = check(team, session, program);
            List<Request> runs =
                    Collections.nCopies(warmUps + program.plan().repeats(), new Request().word(program.iterations()));
            SortedMap<Integer, List<Reply>> times = session.call(team, "nccl_time", rank -> runs, timeout);
            session.call(team, "nccl_unload", once(), timeout);
            return outcome.finished(choices.orElseThrow(), checks, times, warmUps);
        } catch (Stalled stalled) {
            sessions.forget();
            return outcome.hung(stalled.ranks);
        }
    }

    private static IntFunction<List<Request>> once() {
        return rank -> List.of(new Request());
    }

    private SortedMap<Integer, List<Reply>> check(RankTeam team, Session session, CallProgram program) throws Stalled {
        IntFunction<List<Request>> load = rank -> {
            HostSteps steps = Objects.requireNonNull(program.ranks().get(rank));
            return List.of(new Request()
                    .word(steps.gpuBytes())
                    .words(Structs.words(steps.checked().stream()))
                    .words(Structs.words(steps.timed().stream())));
        };
        session.call(team, "nccl_load", load, timeout);
        return session.call(team, "nccl_check", once(), timeout);
    }

    /** The library refuses two ranks on one GPU of one host, and sees the study's nodes only if their hosts differ. */
    private Map<String, String> variablesOf(
            int rank, CallProgram program, RankPlacement placement, boolean sharesGpus) {
        Map<String, String> all = new TreeMap<>();
        if (sharesGpus) {
            all.put("NCCL_HOSTID", "rank" + rank);
            all.put("NCCL_IB_DISABLE", "1");
        } else if (placement.hosts() < program.footprint().byNode().size()) {
            all.put("NCCL_HOSTID", "node" + program.plan().cluster().nodeOf(rank));
        }
        if (placement.hosts() == 1 && System.getenv("NCCL_SOCKET_IFNAME") == null) {
            all.put("NCCL_SOCKET_IFNAME", "lo");
        }
        all.putAll(variables);
        return all;
    }
}
