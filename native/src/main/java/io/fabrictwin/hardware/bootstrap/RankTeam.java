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

/** The ranks of one plan. The lead gives them all an order, and watches over them until each has answered. */
public final class RankTeam {
    /** For any order but a measurement. Registering hundreds of gigabytes takes minutes. */
    private static final Duration TO_ANSWER = Duration.ofMinutes(10);

    private final RankGroup group;
    private final SortedMap<Integer, RankProcess> seats;

    /** A rank has died or fallen silent, so the group can take no more orders. */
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
        long heard;

        Awaited(int rank, RankProcess member) {
            this.rank = rank;
            this.member = member;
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
        return new Wait(orderOfRank, Optional.empty()).answers();
    }

    /** As {@link #ask}, under the watchdog: once no rank has made progress for {@code timeout}, all are told to stop. */
    public SortedMap<Integer, Reply> watch(IntFunction<Request> orderOfRank, Duration timeout) {
        return new Wait(orderOfRank, Optional.of(timeout)).answers();
    }

    /** Ends whatever the ranks are doing, so that they take the next order. */
    public void stop() {
        seats.values().forEach(member -> group.send(member, Letter.Kind.STOP, 0, new Request()));
    }

    private final class Wait {
        private final long order = group.nextOrder();
        private final Map<Integer, Awaited> awaited = new TreeMap<>();
        private final SortedMap<Integer, Reply> answers = new TreeMap<>();
        private final Patience patience;
        /** Empty once the watchdog has fired. */
        private Optional<Duration> timeout;

        private long progressed;

        Wait(IntFunction<Request> orderOfRank, Optional<Duration> timeout) {
            this.timeout = timeout;
            seats.forEach((rank, member) -> {
                group.send(member, Letter.Kind.ORDER, order, orderOfRank.apply(rank));
                awaited.put(member.index(), new Awaited(rank, member));
            });
            patience = new Patience();
        }

        SortedMap<Integer, Reply> answers() {
            while (!awaited.isEmpty()) {
                patience.pause();
                group.letters().stream()
                        .filter(letter -> letter.order() == order)
                        .forEach(this::read);
                awaited.values().forEach(this::requireAlive);
                // Every rank must have vouched for the whole quiet spell: one that has not may be dead, not stuck.
                long vouched = awaited.values().stream()
                        .mapToLong(rank -> rank.heard)
                        .min()
                        .orElse(0);
                if (timeout.isPresent() && vouched - progressed > timeout.get().toNanos()) {
                    timeout = Optional.empty();
                    progressed = patience.now();
                    stop();
                }
            }
            return answers;
        }

        private void read(Letter letter) {
            Awaited sender = awaited.get(letter.member());
            if (sender == null) {
                return;
            }
            sender.heard = patience.now();
            if (letter.kind() == Letter.Kind.FAILED) {
                throw new HostException("rank " + sender.rank + " on " + sender.member.host() + ": "
                        + letter.body().text());
            }
            if (letter.kind() == Letter.Kind.DONE) {
                awaited.remove(letter.member());
                answers.put(sender.rank, letter.body());
                progressed = patience.now();
            } else if (letter.kind() == Letter.Kind.BEAT && letter.body().word() != sender.ticks) {
                sender.ticks = letter.body().word();
                progressed = patience.now();
            }
        }

        private void requireAlive(Awaited rank) {
            Optional<String> fate = group.fate(rank.member);
            if (fate.isEmpty() && patience.passed(Patience.SILENCE, rank.heard)) {
                fate = Optional.of(
                        "has been silent for " + Patience.SILENCE.toSeconds() + " s, so it or its host has died");
            } else if (fate.isEmpty() && timeout.isEmpty() && patience.passed(TO_ANSWER, progressed)) {
                fate = Optional.of("has been stuck in a device's library for " + TO_ANSWER.toMinutes() + " minutes");
            }
            fate.ifPresent(ending -> {
                throw new Lost("rank " + rank.rank + " (" + rank.member.identity() + ") " + ending);
            });
        }
    }
}
