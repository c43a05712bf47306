package io.fabrictwin.sim.shortcut;

import io.fabrictwin.model.hardware.Nic;
import io.fabrictwin.model.library.fifo.Geometry;
import io.fabrictwin.model.library.fifo.NetChannel;
import io.fabrictwin.model.library.schedule.AllToAllSchedule;
import io.fabrictwin.model.library.schedule.CallSchedule;
import io.fabrictwin.model.library.schedule.KernelWork;
import io.fabrictwin.model.library.schedule.NetworkRounds;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.Context;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.plan.Transport;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.units.Time;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/**
 * One all-to-all under {@link WholeMessages}. Each message through the network is one flow over all its queue pairs, held to
 * the pace that its block, its proxy and its slots allow. The blocks take their rounds in the same order as ever, and each
 * waits for a round's receive before it sends the next. Messages inside a node stay as they are.
 *
 * <p>What is lost is the receiver's hold on a sender that has filled its slots. Under PXN a rank relays a round's message
 * when it sends its own, and not when that message's sender does.
 */
final class WholeAllToAll {
    // Each block's flags.
    private static final int LANDED = 0;
    private static final int COMPLETED = 1;
    private static final int CONTROLS = 2;
    private static final List<String> FLAGS =
            List.of("writes landed", "writes completed", "flushes and clear-to-sends completed");

    private final AllToAllSchedule exact;
    private final NetworkRounds rounds;
    private final int blocks;
    private final int firstFlag;
    private final int firstContext;

    /** A message is so many writes of {@link #writeBytes} on each of its queue pairs. */
    private final long repeats;

    private final long writeBytes;

    /** Picoseconds of the proxy, or of the NIC's pipelines, for a message's WQEs beyond those that its flow is charged. */
    private final double postingTime;

    /** Bytes a second of a rank's NICs together. */
    private final double nicRate;

    private final long latency;

    /** Flushes a message's last slice, and counts for all its flushes and clear-to-sends; {@link Op#NONE} where nothing is flushed. */
    private final int flushContext;

    private final long flushRepeats;

    /** What a message adds to the wait of its batch's last flushes: its queue pairs' other slices land at the same time. */
    private final double flushQueueing;

    /** Adds the flags that it needs, and a context for each bundle of queue pairs, with its members. */
    WholeAllToAll(
            Plan plan,
            AllToAllSchedule exact,
            NetworkRounds rounds,
            List<String> flags,
            List<Context> contexts,
            Map<Integer, int[]> membersByContext) {
        this.exact = exact;
        this.rounds = rounds;
        blocks = rounds.geometry().hasCredits() ? rounds.roundsABatch() : 1;
        firstFlag = flags.size();
        IntStream.range(0, blocks).forEach(block -> FLAGS.forEach(name -> flags.add(name + " of block " + block)));

        NetChannel channel = rounds.channel(0, 0);
        long writes = rounds.slices() * rounds.geometry().stripes();
        int queuePairs = (int) Math.min(writes, channel.data().length);
        int members = queuePairs * rounds.parts();
        repeats = Sizes.ceilDiv(writes, queuePairs);
        writeBytes = Math.max(1, rounds.bytes() / (members * repeats));
        int inTurn = (int) Math.min(
                rounds.slices(), Math.max(1, queuePairs / rounds.geometry().stripes()));
        firstContext = contexts.size();
        for (int round = 0; round < rounds.period(); round++) {
            int[] bundle = bundle(round, queuePairs);
            membersByContext.put(contexts.size(), bundle);
            contexts.add(postingOnce(contexts.get(bundle[0]), inTurn));
        }

        Transport transport = contexts.get(channel.data()[0]).transport();
        Nic nic = plan.cluster().nic();
        double perWqe = Math.max(
                (double) (transport.postCost() + transport.doorbellCost()),
                (double) nic.wqeCost() / nic.pipelines() / plan.cluster().nicsPerGpu());
        boolean flushes = channel.flush() != Op.NONE;
        int controls = (rounds.geometry().hasCredits() ? 1 : 0) + (flushes ? 1 : 0);
        postingTime =
                perWqe * (rounds.parts() * (writes + controls * (rounds.slices() - 1)) - (double) members / inTurn);
        nicRate = nic.portRate() * transport.efficiency() * plan.cluster().nicsPerGpu();
        latency = nic.latency() + transport.extraLatency();
        flushRepeats = controls * rounds.slices();
        flushQueueing = perWqe * controls * (inTurn - 1) * rounds.parts();
        flushContext = flushes ? contexts.size() : Op.NONE;
        if (flushes) {
            int[] loopbacks = new int[rounds.parts()];
            Arrays.fill(loopbacks, channel.flush());
            membersByContext.put(flushContext, loopbacks);
            contexts.add(contexts.get(channel.flush()));
        }
    }

    /** Without a library one lane posts every send, which is the same as here only if its passes cost nothing. */
    static boolean suits(NetworkRounds rounds) {
        return rounds.geometry().hasCredits()
                || (rounds.hopCost() == 0 && rounds.sendPass(rounds.first()) == 0 && !rounds.isRelayed());
    }

    /** A message starts after its first slice's post, and not after those of all the slices that its queue pairs take in turn. */
    private static Context postingOnce(Context data, int slices) {
        Transport own = data.transport();
        Transport cheaper = new Transport(
                own.backend(),
                own.posting(),
                own.rules(),
                own.postCost() / slices,
                own.doorbellCost() / slices,
                own.enqueueCost(),
                own.extraLatency(),
                own.ringDepth(),
                own.efficiency(),
                own.streamRate(),
                own.proxyThreads());
        return new Context(data.name(), data.role(), data.channelId(), data.nicSlot(), cheaper);
    }

    int peers() {
        return rounds.end() - rounds.first();
    }

    private int[] bundle(int round, int queuePairs) {
        return IntStream.range(0, rounds.parts())
                .flatMap(part -> Arrays.stream(rounds.channel(round, part).data(), 0, queuePairs))
                .toArray();
    }

    /**
     * The schedule of a rank's call, which so many like it came before.
     *
     * @param scratchLike gives a buffer for all its bytes to name, in the memory of another. Repeating ops are not watched
     */
    CallSchedule call(long earlier, IntUnaryOperator scratchLike) {
        return new CallSchedule() {
            @Override
            public void lower(KernelWork work, Address input, Address output) {
                exact.lower(work, input, output, rounds.first());
                int scratch = scratchLike.applyAsInt(input.buffer());
                AllToAllSchedule.Rounds peers = exact.rounds(work.rank());
                for (int round = rounds.first(); round < Math.min(rounds.end(), rounds.first() + blocks); round++) {
                    work.add(
                            rounds.block(round), new BlockRounds(work.rank(), peers, round, earlier, scratch).script());
                }
            }

            @Override
            public Symmetry symmetry() {
                return exact.symmetry();
            }
        };
    }

    /** The least time of a message's flow: its block must fill it, and its slots must come back. */
    private double flowTime(int round) {
        Geometry geometry = rounds.geometry();
        if (!geometry.hasCredits()) {
            return 0;
        }
        double cycle = rounds.channel(0, 0).roundTrip(geometry.sliceBytes() / geometry.stripes())
                + rounds.sendPass(round)
                + rounds.receivePass(round);
        long bursts = (rounds.slices() - 1) / geometry.depth();
        return Math.max(laterPasses(round), bursts * cycle);
    }

    /** The least time from a batch's first writes until its last have landed, where the NIC keeps up with the blocks. */
    private double batchTime(int round) {
        int together = together(round);
        // The blocks drift apart, so that a last write meets half of the others.
        double lastWrites = together / 2.0 * rounds.bytes() / rounds.slices() / nicRate * Time.SECOND;
        return Math.max(laterPasses(round) + lastWrites, together * postingTime) + latency;
    }

    /** How many messages a rank sends through the network in this round's batch. */
    private int together(int round) {
        int batch = round - round % blocks;
        return Math.min(rounds.end(), batch + blocks) - Math.max(rounds.first(), batch);
    }

    private double laterPasses(int round) {
        return (rounds.slices() - 1) * (rounds.hopCost() + rounds.sendPass(round));
    }

    /** One block's messages in one call. */
    private final class BlockRounds {
        private final int rank;
        private final AllToAllSchedule.Rounds peers;
        private final int first;
        private final int count;
        private final long earlier;
        private final int scratch;
        private final int flags;

        BlockRounds(int rank, AllToAllSchedule.Rounds peers, int first, long earlier, int scratch) {
            this.rank = rank;
            this.peers = peers;
            this.first = first;
            this.earlier = earlier;
            this.scratch = scratch;
            count = (rounds.end() - 1 - first) / blocks + 1;
            flags = firstFlag + first % blocks * FLAGS.size();
        }

        Script script() {
            if (!rounds.geometry().hasCredits()) {
                return Script.sequence(Script.times(count, this::write), Script.of(op -> await(LANDED, count - 1, op)));
            }
            List<Script.Step> turn = new ArrayList<>(List.of(this::firstPass, this::write, this::fill, this::keepPace));
            // A block whose message is mostly in its slots goes on without waiting for it to leave.
            if (rounds.slices() >= 2L * rounds.geometry().depth()) {
                turn.add((message, op) -> await(COMPLETED, message, op));
            }
            turn.add((message, op) -> await(LANDED, message, op));
            if (flushContext != Op.NONE) {
                turn.add((message, op) -> op.overhead(Math.round(together(round(message)) * flushQueueing)));
                turn.add((message, op) ->
                        op.get(flushContext, rank).counter(flags + CONTROLS).repeats(flushRepeats));
                turn.add((message, op) -> op.await(flags + CONTROLS, (earlier * count + message + 1) * flushRepeats));
            }
            return Script.sequence(Script.loop(count, turn), Script.of(this::lastPass), clearToSends());
        }

        private int round(long message) {
            return first + (int) message * blocks;
        }

        private void firstPass(long message, Op op) {
            op.overhead(rounds.hopCost() + Math.round(rounds.sendPass(round(message))));
        }

        private void write(long message, Op op) {
            int round = round(message);
            int peer = peers.postedTo(round);
            op.put(firstContext + round % rounds.period(), peer)
                    .from(rank, scratch, 0, writeBytes)
                    .into(peer, scratch, 0, writeBytes)
                    .signal(flags + LANDED)
                    .counter(flags + COMPLETED)
                    .rate(writeBytes * repeats / flowTime(round) * Time.SECOND)
                    .repeats(repeats);
        }

        /** The passes into the send slots, which the write overlaps. Under PXN those are on the GPU that relays. */
        private void fill(long message, Op op) {
            int round = round(message);
            op.copy()
                    .from(rank, scratch, 0, rounds.bytes())
                    .into(peers.via(round), scratch, 0, rounds.bytes())
                    .rate(rounds.bytes() / laterPasses(round) * Time.SECOND)
                    .repeats(1);
        }

        private void keepPace(long message, Op op) {
            int round = round(message);
            op.overhead(Math.round(batchTime(round) - laterPasses(round)));
        }

        private void await(int flag, long message, Op op) {
            op.await(flags + flag, (earlier * count + message + 1) * repeats);
        }

        private void lastPass(Op op) {
            op.overhead(rounds.hopCost() + Math.round(rounds.receivePass(round(count - 1))));
        }

        /** Where no flush counts for them, one write does, so that the WQEs and doorbells add up. */
        private Script clearToSends() {
            int round = round(count - 1);
            return Script.times(flushContext == Op.NONE ? 1 : 0, (any, op) -> op.put(
                            rounds.channel(round, 0).clearToSend(), peers.postedTo(round))
                    .counter(flags + CONTROLS)
                    .repeats(count * rounds.slices() * rounds.parts()));
        }
    }
}
