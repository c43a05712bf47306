package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.meeting.Crew;
import io.fabrictwin.hardware.meeting.Team;
import io.fabrictwin.hardware.program.Flattener;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.DeviceSettings;
import io.fabrictwin.hardware.rank.NicWish;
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
final class Trial {
    /** With a core to itself, a rank stays on it for about as long as a round of small puts takes. */
    private static final int SPINS = 2000;

    private final Procedure procedure;
    private final Wishes wishes;
    private final Survey survey;
    private final Seating seating;
    private final Team team;

    Trial(Crew crew, Procedure procedure, Wishes wishes, Survey survey) {
        this.procedure = procedure;
        this.wishes = wishes;
        this.survey = survey;
        seating = new Seating(Footprint.of(survey), crew.members(), procedure.transport());
        team = crew.team(seating.members());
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
                                    seating.seatOf(rank).crowded() ? 0 : SPINS,
                                    procedure.warmUps(),
                                    survey.plan().repeats()),
                            procedure.timeout()),
                    RankReport::read);
        } catch (HostException e) {
            // A failed transfer may only echo a peer's death, which closing then brings to light.
            close();
            throw e;
        }
        Provenance provenance = new Provenance(procedure.transport(), survey, seating, opened, close());
        return new Verdict(survey, reports, procedure.timeout()).outcome(provenance);
    }

    private SortedMap<Integer, Opened> open() {
        IntFunction<long[]> programs = Flattener.flatten(survey);
        boolean binds = survey.bindsPipelines();
        return read(team.ask(rank -> Orders.open(settingsOf(rank, binds), programs.apply(rank))), Opened::read);
    }

    private DeviceSettings settingsOf(int rank, boolean binds) {
        Cluster cluster = survey.plan().cluster();
        Nic nic = cluster.nic();
        Seating.Seat seat = seating.seatOf(rank);
        NicWish wish = new NicWish(
                seat.gpu(),
                cluster.nicsPerGpu(),
                cluster.gpusPerNic(),
                seat.nics(),
                nic.family(),
                (long) nic.portRate(),
                nic.pipelines(),
                nic.mtu(),
                binds,
                wishes.rail(),
                wishes.variables());
        return new DeviceSettings(
                procedure.transport(),
                procedure.traits(),
                seating.isOneHost(),
                seat.place(),
                seat.ranksOnHost(),
                wishes.gpu().filter(backEnd -> survey.usesGpu()),
                wish);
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
