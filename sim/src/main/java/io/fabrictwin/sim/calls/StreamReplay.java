package io.fabrictwin.sim.calls;

import io.fabrictwin.model.hardware.ResourceKind;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.OpKind;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.plan.CollectiveOp;
import io.fabrictwin.model.plan.LibraryCall;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.plan.StepSpec;
import io.fabrictwin.model.plan.StreamOp;
import io.fabrictwin.model.plan.StreamProgram;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.sim.event.Clock;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Plays the streams of a step's representative ranks, call by call. A call starts when all its members have launched it,
 * and then takes the time that it takes alone, unless other calls of those ranks fill the same kind of link. They then
 * share it max-min fairly, by their loads. Its cost grows with the calls of one rank of each kind, and never with bytes.
 */
final class StreamReplay {
    /** Compute keeps this share of a GPU, however many channels run. */
    private static final double LEAST_COMPUTE = 0.1;

    private final StepSpec spec;
    private final Function<StreamOp.Issued, CallCost> costs;
    private final TimedFaults faults;
    private final List<RankPlayer> ranks = new ArrayList<>();
    private final Map<CallPartners, Rendezvous> meetings = new HashMap<>();
    private final List<RunningCall> running = new ArrayList<>();
    /** When the last stream marked each round. */
    private final List<Double> roundEnds = new ArrayList<>();

    private @Nullable String mismatch;
    private double now;

    /** Those who make calls together: a group's representatives, or a sender's and a receiver's. */
    private record CallPartners(String communicator, List<Integer> members, int distance) {}

    /** How many calls each member has launched, and those that still lack a member. */
    private record Rendezvous(long[] launched, Map<Long, RunningCall> open) {}

    StreamReplay(
            StreamProgram program,
            StepSpec spec,
            int[] representatives,
            Function<StreamOp.Issued, CallCost> costs,
            TimedFaults faults) {
        this.spec = spec;
        this.faults = faults;
        this.costs = costs;
        for (int representative : representatives) {
            RankPlayer rank = new RankPlayer(representative);
            program.streams().forEach(name -> rank.streams.add(new StreamPlayer(rank)));
            for (StreamOp op : program.ops(representative)) {
                rank.streams.get(op.stream()).ops.add(op);
                if (op instanceof StreamOp.Launch launch) {
                    communicators(launch).forEach(name -> rank.queued
                            .computeIfAbsent(name, any -> new ArrayDeque<>())
                            .add(launch));
                }
            }
            ranks.add(rank);
        }
    }

    private static List<String> communicators(StreamOp.Launch launch) {
        return launch.calls().size() == 1
                ? List.of(launch.calls().get(0).call().communicator())
                : launch.calls().stream()
                        .map(each -> each.call().communicator())
                        .distinct()
                        .toList();
    }

    List<RankAccount> accounts() {
        return ranks.stream().map(rank -> rank.account).toList();
    }

    /** Picoseconds. */
    double end() {
        return now;
    }

    /** How many steps the accounts cover. */
    int steps() {
        return Math.max(1, roundEnds.size() - 1);
    }

    /** Picoseconds. */
    double stepTime() {
        return roundEnds.size() < 2 ? now : (roundEnds.get(steps()) - roundEnds.get(0)) / steps();
    }

    /** Returns why the step hangs, if it does. */
    Optional<String> run() {
        while (mismatch == null) {
            Clock.heedInterrupt();
            ranks.forEach(this::beginWhatCan);
            setRates();
            double lapse = nextEnd();
            if (lapse == Double.POSITIVE_INFINITY) {
                return stuck();
            }
            ranks.forEach(rank -> rank.account(lapse));
            now += lapse;
            pass(lapse);
        }
        return Optional.of(mismatch);
    }

    private void beginWhatCan(RankPlayer rank) {
        boolean marked = true;
        while (marked) {
            marked = false;
            for (StreamPlayer stream : rank.streams) {
                long events = stream.events;
                advance(stream);
                marked |= stream.events > events;
            }
        }
    }

    @SuppressWarnings("ReferenceEquality") // This launch, not an equal later one.
    private void advance(StreamPlayer stream) {
        while (!stream.begun && !stream.ops.isEmpty()) {
            StreamOp op = stream.ops.element();
            if (op instanceof StreamOp.Mark) {
                stream.events++;
                stream.ops.remove();
            } else if (op instanceof StreamOp.Await await) {
                if (stream.rank.streams.get(await.other()).events < await.count()) {
                    return;
                }
                stream.ops.remove();
            } else if (op instanceof StreamOp.Launch launch) {
                if (communicators(launch).stream()
                        .anyMatch(name -> queue(stream, name).peek() != launch)) {
                    return;
                }
                stream.begun = true;
                launch.calls().forEach(issued -> launch(stream, issued));
            } else {
                stream.begun = true;
                stream.start = now;
                stream.remaining = op instanceof StreamOp.Compute compute
                        ? (double) compute.picoseconds()
                        : duration(((StreamOp.Ops) op).script());
            }
        }
    }

    private static Deque<StreamOp.Launch> queue(StreamPlayer stream, String communicator) {
        return Objects.requireNonNull(stream.rank.queued.get(communicator));
    }

    private static double duration(Script script) {
        Op op = new Op();
        double time = 0;
        for (long index = 0; index < script.size(); index++) {
            script.op(index, op);
            time += op.kind() == OpKind.COMPUTE ? (double) op.value() : 0;
        }
        return time;
    }

    private void launch(StreamPlayer stream, StreamOp.Issued issued) {
        LibraryCall call = issued.call();
        int rank = stream.rank.account.rank;
        if (call.op() != CollectiveOp.SEND_RECV) {
            List<Integer> members =
                    stream.rank.groupMembers.computeIfAbsent(call.communicator(), name -> IntStream.range(
                                    0, call.groups().size())
                            .map(distance -> partner(call, rank, distance))
                            .distinct()
                            .sorted()
                            .boxed()
                            .toList());
            join(
                    new CallPartners(call.communicator(), members, -1),
                    members.indexOf(rank),
                    new RunningCall.CallParty(stream, RunningCall.OUT | RunningCall.IN),
                    issued);
            return;
        }
        if (!issued.input().isNone()) {
            List<Integer> pair = List.of(rank, partner(call, rank, call.root()));
            join(
                    new CallPartners(call.communicator(), pair, call.root()),
                    0,
                    new RunningCall.CallParty(stream, RunningCall.OUT),
                    issued);
        }
        if (!issued.output().isNone()) {
            List<Integer> pair = List.of(partner(call, rank, -call.root()), rank);
            join(
                    new CallPartners(call.communicator(), pair, call.root()),
                    1,
                    new RunningCall.CallParty(stream, RunningCall.IN),
                    issued);
        }
    }

    /** The representative of the rank so many places on in the call's group. */
    private int partner(LibraryCall call, int rank, int distance) {
        RankGroups groups = call.groups();
        int index = Math.floorMod(groups.indexOf(rank) + distance, groups.size());
        return spec.representative().applyAsInt(groups.rank(groups.groupOf(rank), index));
    }

    private void join(CallPartners meeting, int place, RunningCall.CallParty party, StreamOp.Issued issued) {
        Rendezvous rendezvous = meetings.computeIfAbsent(
                meeting, any -> new Rendezvous(new long[meeting.members.size()], new HashMap<>()));
        long turn = rendezvous.launched[place]++;
        RunningCall call = rendezvous.open.computeIfAbsent(turn, any -> new RunningCall(issued, costs.apply(issued)));
        if (!CallKind.of(call.issued.call()).equals(CallKind.of(issued.call()))) {
            mismatch = "as call " + (turn + 1) + " on " + meeting.communicator + ", rank "
                    + call.parties.get(0).stream().rank.account.rank + " issues " + describe(call.issued) + " but rank "
                    + party.stream().rank.account.rank + " issues " + describe(issued);
        }
        party.stream().unfinishedCalls++;
        call.parties.add(party);
        if (call.parties.size() == meeting.members.size()) {
            rendezvous.open.remove(turn);
            call.start = now;
            CallCost met = faults.at(call.issued.call(), call.cost, Math.round(now));
            for (RunningCall.CallParty member : call.parties) {
                call.remaining = Math.max(
                        call.remaining, (double) met.times().getOrDefault(member.stream().rank.account.rank, 0L));
                member.stream().rank.active.put(member, call);
                member.stream().moving.add(call);
            }
            running.add(call);
        }
    }

    private static String describe(StreamOp.Issued issued) {
        return issued.call().op() + " of " + Size.format(issued.call().bytes());
    }

    private void setRates() {
        running.forEach(call -> call.rate = 1);
        for (RankPlayer rank : ranks) {
            int channels = 0;
            for (RunningCall call : rank.active.values()) {
                channels += call.issued.call().channels();
            }
            rank.computeRate =
                    spec.computeUnits() == 0 ? 1 : Math.max(LEAST_COMPUTE, 1 - (double) channels / spec.computeUnits());
            if (rank.active.size() > 1) {
                for (ResourceKind kind : ResourceKind.values()) {
                    rank.share(kind, RunningCall.OUT);
                    rank.share(kind, RunningCall.IN);
                }
            }
        }
    }

    private double nextEnd() {
        double soonest = Double.POSITIVE_INFINITY;
        for (RunningCall call : running) {
            soonest = Math.min(soonest, call.remaining / call.rate);
        }
        for (RankPlayer rank : ranks) {
            for (StreamPlayer stream : rank.streams) {
                soonest = stream.isSpendingTime() ? Math.min(soonest, stream.remaining / stream.rate()) : soonest;
            }
        }
        return soonest;
    }

    private void pass(double lapse) {
        for (RankPlayer rank : ranks) {
            for (StreamPlayer stream : rank.streams) {
                if (stream.isSpendingTime()) {
                    stream.remaining -= lapse * stream.rate();
                    if (isSpent(stream.remaining)) {
                        if (stream.isComputing()) {
                            rank.account.activities.add(new RankAccount.Activity(
                                    RankAccount.COMPUTE, RankAccount.COMPUTE, stream.start, now, 0));
                        }
                        if (endsRound(stream.ops.remove())) {
                            markRound(stream);
                        }
                        stream.begun = false;
                    }
                }
            }
        }
        running.forEach(call -> call.remaining -= lapse * call.rate);
        running.stream().filter(call -> isSpent(call.remaining)).forEach(this::finish);
        running.removeIf(call -> isSpent(call.remaining));
    }

    private static boolean endsRound(StreamOp op) {
        if (op instanceof StreamOp.Ops own && own.script().size() > 0) {
            Op last = new Op();
            own.script().op(own.script().size() - 1, last);
            return last.kind() == OpKind.ROUND;
        }
        return false;
    }

    private void markRound(StreamPlayer stream) {
        if (stream.rounds == roundEnds.size()) {
            roundEnds.add(now);
        }
        roundEnds.set(stream.rounds++, now);
        RankPlayer rank = stream.rank;
        boolean lastToEndTheFirst =
                stream.rounds == 1 && rank.streams.stream().noneMatch(other -> other.rounds == 0 && marksMore(other));
        if (lastToEndTheFirst && marksMore(stream)) {
            rank.account.restart();
        }
    }

    private static boolean marksMore(StreamPlayer stream) {
        return stream.ops.stream().anyMatch(StreamReplay::endsRound);
    }

    /** Less than a picosecond is rounding. */
    private static boolean isSpent(double remaining) {
        return remaining < 1;
    }

    private void finish(RunningCall call) {
        LibraryCall made = call.issued.call();
        for (RunningCall.CallParty party : call.parties) {
            StreamPlayer stream = party.stream();
            RankAccount account = stream.rank.account;
            RankAccount.CallTotals totals = account.totals(made, call.cost);
            if (party.directions() != RunningCall.IN) {
                totals.count++;
                totals.time += now - call.start;
                account.activities.add(new RankAccount.Activity(
                        made.communicator(), made.op().toString(), call.start, now, made.bytes()));
            }
            stream.rank.active.remove(party);
            stream.moving.remove(call);
            if (--stream.unfinishedCalls == 0) {
                communicators((StreamOp.Launch) stream.ops.remove())
                        .forEach(name -> queue(stream, name).remove());
                stream.begun = false;
            }
        }
    }

    private Optional<String> stuck() {
        List<String> waits = ranks.stream()
                .flatMap(rank -> rank.streams.stream())
                .filter(stream -> stream.begun)
                .map(stream -> {
                    StreamOp.Issued issued =
                            ((StreamOp.Launch) stream.ops.element()).calls().get(0);
                    return "rank " + stream.rank.account.rank + " waits in " + describe(issued) + " on "
                            + issued.call().communicator();
                })
                .limit(4)
                .toList();
        return mismatch != null || waits.isEmpty()
                ? Optional.ofNullable(mismatch)
                : Optional.of("the ranks issue their calls in different orders: " + String.join("; ", waits));
    }
}
