package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.hardware.bridge.Reply;
import io.fabrictwin.hardware.bridge.Request;
import io.fabrictwin.model.HostException;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;

/**
 * The ranks of one plan. The lead gives them all an order, and watches over them until each has answered.
 *
 * <p>Time without progress is counted in the ranks' own reports and not by a clock. A rank that is dead or suspended
 * sends none, and so is never taken for one that hangs.
 */
public final class RankTeam {
    /** For any order but a measurement. Registering hundreds of gigabytes takes minutes. */
    private static final Duration TO_ANSWER = Duration.ofMinutes(10);
    /** For a measurement that has been told to stop. */
    private static final Duration TO_OBEY = Duration.ofSeconds(5);

    private final RankGroup group;
    private final SortedMap<Integer, RankProcess> seats;
    /** The last order under the watchdog, and the last of those that was told to stop. */
    private long watched = -1;

    private long stopped = -1;

    /** A rank has died, fallen silent or stuck, so the group can take no more orders. */
    public static final class Lost extends RuntimeException {
        private static final long serialVersionUID = 1L;

        Lost(String message) {
            super(message);
        }
    }

    /** A rank that has yet to answer. */
    private static final class Awaited {
        final int rank;
        final RankProcess member;
        long ticks = -1;
        /** Its reports since its own ticks last changed, or since it was told to stop. */
        long idleReports;
        /** Its reports in the present quiet spell, which began with {@code spell}. */
        long quietReports;

        long spell;

        Awaited(int rank, RankProcess member) {
            this.rank = rank;
            this.member = member;
        }

        Lost lost(String fate) {
            return new Lost("rank " + rank + " (" + member.identity() + ") " + fate);
        }
    }

    RankTeam(RankGroup group, SortedMap<Integer, RankProcess> seats) {
        this.group = group;
        this.seats = seats;
    }

    /**
     * @return each rank's answer
     * @throws HostException if a rank reports a failure
     */
    public SortedMap<Integer, Reply> ask(IntFunction<Request> orderOfRank) {
        return new PendingOrder(orderOfRank, TO_ANSWER).answers();
    }

    /** As {@link #ask}, under the watchdog: once no rank has made progress for {@code timeout}, all are told to stop. */
    public SortedMap<Integer, Reply> watch(IntFunction<Request> orderOfRank, Duration timeout) {
        PendingOrder pending = new PendingOrder(orderOfRank, timeout);
        watched = pending.order;
        return pending.answers();
    }

    /** Ends whatever the ranks are doing, so that they take the next order. */
    public void stop() {
        stopped = watched;
        seats.values().forEach(member -> group.send(member, new Message(Message.Kind.STOP)));
    }

    private static long reportsIn(Duration duration) {
        return duration.minusNanos(1).dividedBy(RankAgent.REPORT_INTERVAL) + 1;
    }

    private final class PendingOrder {
        private final long order = group.nextOrder();
        private final Map<Integer, Awaited> awaited = new TreeMap<>();
        private final SortedMap<Integer, Reply> answers = new TreeMap<>();
        private final long quietLimit;
        /** Rises whenever any rank makes progress. */
        private long spell;
        /** The ranks that have vouched for the whole of this quiet spell. */
        private int quietRanks;

        PendingOrder(IntFunction<Request> orderOfRank, Duration timeout) {
            quietLimit = reportsIn(timeout);
            seats.forEach((rank, member) -> {
                Awaited one = new Awaited(rank, member);
                requireAlive(one);
                group.send(member, new Message(Message.Kind.ORDER, order, orderOfRank.apply(rank)));
                awaited.put(member.index(), one);
            });
        }

        SortedMap<Integer, Reply> answers() {
            while (!awaited.isEmpty()) {
                group.next(TO_ANSWER).ifPresent(this::handle);
            }
            return answers;
        }

        private void handle(RankGroup.Event event) {
            if (event.message().isEmpty()) {
                // A rank that has answered counts too, since its peers may be waiting for it.
                seats.forEach((rank, member) -> requireAlive(new Awaited(rank, member)));
                return;
            }
            Optional.ofNullable(awaited.get(event.index()))
                    .ifPresent(sender -> read(sender, event.message().get()));
        }

        private void requireAlive(Awaited rank) {
            group.fate(rank.member).ifPresent(fate -> {
                throw rank.lost(fate);
            });
        }

        private void read(Awaited sender, Message message) {
            if (message.kind() == Message.Kind.PROGRESS) {
                progress(sender, message.order(), message.body().word());
            } else if (message.order() == order && message.kind() == Message.Kind.FAILED) {
                throw new HostException("rank " + sender.rank + " on " + sender.member.host() + ": "
                        + message.body().text());
            } else if (message.order() == order) {
                awaited.remove(sender.member.index());
                answers.put(sender.rank, message.body());
                beginSpell();
            }
        }

        private void beginSpell() {
            spell++;
            quietRanks = 0;
        }

        private void progress(Awaited sender, long working, long ticks) {
            if (ticks != sender.ticks) {
                sender.ticks = ticks;
                sender.idleReports = 0;
                beginSpell();
                return;
            }
            if (working == stopped && ++sender.idleReports >= reportsIn(TO_OBEY)) {
                throw sender.lost("is stuck inside a device's library, and has ignored a stop for "
                        + TO_OBEY.toSeconds() + " s; `twin doctor` lists the library's version");
            }
            sender.quietReports = sender.spell == spell ? sender.quietReports + 1 : 1;
            sender.spell = spell;
            if (sender.quietReports == quietLimit && ++quietRanks == awaited.size()) {
                if (order != watched) {
                    throw sender.lost("has been stuck in a device's library for " + TO_ANSWER.toMinutes() + " minutes");
                }
                stop();
            }
        }
    }
}
