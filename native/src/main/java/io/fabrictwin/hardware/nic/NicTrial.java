package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankTeam;
import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.method.RankReport;
import io.fabrictwin.hardware.method.RunOutcome;
import io.fabrictwin.hardware.program.PlanLowering;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.DeviceSettings;
import io.fabrictwin.hardware.rank.NicRequirements;
import io.fabrictwin.hardware.rank.Opened;
import io.fabrictwin.hardware.rank.Orders;
import io.fabrictwin.hardware.rank.PortCounter;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.result.Outcome;
import java.util.List;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/** One plan's run: every rank opens its devices, meets its peers, measures, and closes. */
final class NicTrial {
    /** With a core to itself, a rank stays on it for about as long as a round of small puts takes. */
    private static final int SPINS = 2000;

    private final Procedure procedure;
    private final DeviceRequirements requirements;
    private final Survey survey;
    private final RankPlacement placement;
    private final RankTeam team;

    NicTrial(RankGroup group, Procedure procedure, DeviceRequirements requirements, Survey survey) {
        this.procedure = procedure;
        this.requirements = requirements;
        this.survey = survey;
        placement = new RankPlacement(Footprint.of(survey), group.members(), procedure.transport());
        team = group.team(placement.members());
    }

    Outcome run() {
        SortedMap<Integer, Opened> opened;
        SortedMap<Integer, RankReport> reports;
        try {
            opened = open();
            team.ask(rank -> Orders.meet(cardsFor(survey.part(rank), opened)));
            reports = read(
                    team.watch(
                            rank -> Orders.measure(
                                    placement.seatOf(rank).crowded() ? 0 : SPINS,
                                    procedure.warmUps(),
                                    survey.plan().repeats()),
                            procedure.timeout()),
                    RankReport::read);
        } catch (HostException e) {
            // A failed transfer may only echo a peer's death, which closing then brings to light.
            close();
            throw e;
        }
        Provenance provenance =
                new Provenance(procedure.transport(), requirements.variables(), survey, placement, opened, close());
        return new RunOutcome(survey, reports, procedure.timeout())
                .outcome(provenance.cells(), provenance.notes(), provenance.counters());
    }

    private SortedMap<Integer, Opened> open() {
        IntFunction<long[]> programs = PlanLowering.lower(survey);
        boolean binds = survey.bindsPipelines();
        return read(team.ask(rank -> Orders.open(settingsOf(rank, binds), programs.apply(rank))), Opened::read);
    }

    private DeviceSettings settingsOf(int rank, boolean binds) {
        Cluster cluster = survey.plan().cluster();
        Nic nic = cluster.nic();
        RankPlacement.Seat seat = placement.seatOf(rank);
        NicRequirements nics = new NicRequirements(
                seat.gpu(),
                cluster.nicsPerGpu(),
                cluster.gpusPerNic(),
                seat.nics(),
                nic.family(),
                (long) nic.portRate(),
                nic.pipelines(),
                nic.mtu(),
                binds,
                requirements.rail(),
                requirements.variables());
        return new DeviceSettings(
                procedure.transport(),
                procedure.traits(),
                placement.isOneHost(),
                seat.place(),
                seat.ranksOnHost(),
                procedure.kernels().or(() -> requirements.gpu().filter(backEnd -> survey.usesGpu())),
                survey.usesGpu(),
                nics);
    }

    private static List<long[]> cardsFor(Survey.Part part, SortedMap<Integer, Opened> opened) {
        IntFunction<Opened> of = rank -> Objects.requireNonNull(opened.get(rank));
        return Stream.concat(
                        part.neighbours().stream().map(rank -> of.apply(rank).memoryCard()),
                        part.connections().links().stream()
                                .map(link -> of.apply(link.peer()).linkCards().get(link.farIndex())))
                .toList();
    }

    private SortedMap<Integer, List<PortCounter>> close() {
        team.stop();
        return read(team.ask(rank -> Orders.close()), answer -> answer.list(PortCounter::read));
    }

    private static <T> SortedMap<Integer, T> read(SortedMap<Integer, Reply> answers, Function<Reply, T> reader) {
        SortedMap<Integer, T> values = new TreeMap<>();
        answers.forEach((rank, answer) -> values.put(rank, reader.apply(answer)));
        return values;
    }
}
