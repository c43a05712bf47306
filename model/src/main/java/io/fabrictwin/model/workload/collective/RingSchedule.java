package io.fabrictwin.model.workload.collective;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.ops.Lane;
import io.fabrictwin.model.ops.Op;
import io.fabrictwin.model.ops.Script;
import io.fabrictwin.model.ops.Symmetry;
import io.fabrictwin.model.workload.PlanBuilder;
import java.util.ArrayList;
import java.util.List;

/**
 * All-reduce, reduce-scatter and all-gather round rings. The data has a block for each rank, and each bundle carries its
 * part of every block: n − 1 steps sum a block on its way to its owner, and n − 1 copy it on from there.
 *
 * <p>A slice lands at its own address rather than in a slot that is used again, so no credits flow back.
 */
final class RingSchedule implements Schedule {
    private record Way(Bundle bundle, Ring ring, Link link, Slices slices) {}

    private final Cluster cluster;
    private final Channels channels;
    private final boolean sums;
    private final boolean gathers;
    private final long steps;
    private final long block;
    private final int input;
    private final int output;
    private final int staging;
    private final Symmetry symmetry;
    private final List<Way> ways = new ArrayList<>();

    RingSchedule(Call call, Choice choice, Rings rings, Channels channels, PlanBuilder plan) {
        this.cluster = call.cluster();
        this.channels = channels;
        sums = call.operation() != Operation.ALL_GATHER;
        gathers = call.operation() != Operation.REDUCE_SCATTER;
        int ranks = call.ranks();
        steps = ranks - 1L;
        block = sums && gathers
                ? Part.of(Part.ceilDiv(call.bytes(), ranks)).bytes()
                : Operation.share(call.bytes(), ranks);
        input = plan.buffer("input", sums ? block * ranks : block);
        output = plan.buffer("output", gathers ? block * ranks : block);
        staging = sums ? plan.buffer("staging", gathers ? block : block * ranks) : Op.NONE;
        symmetry = !call.hasRails() ? Symmetry.NODES : cluster.nodes() % 2 == 0 ? new Symmetry(2) : Symmetry.NONE;
        for (Bundle bundle : Bundle.deal(choice.channels(), rings.count(), Part.of(block))) {
            Ring ring = rings.ring(bundle.index());
            Cut cut = Cut.into(new Slicing(call, choice, plan::note).ring(bundle));
            Link link = channels.link(
                    bundle, "", cut, 1, rank -> new int[] {ring.next(rank)}, rank -> new int[] {ring.previous(rank)});
            ways.add(new Way(bundle, ring, link, Slices.of(bundle.part(), cut)));
        }
    }

    @Override
    public Symmetry symmetry() {
        return symmetry;
    }

    @Override
    public List<Lane> lanes(int rank, int job) {
        List<Lane> lanes = new ArrayList<>();
        List<Script> ownBlock = new ArrayList<>();
        for (Way way : ways) {
            Station station = new Station(way, rank);
            lanes.add(Lane.of(way.bundle().name(), job, station.script()).limitedTo(channels.rate(way.bundle())));
            ownBlock.add(station.ownBlock());
        }
        // A kernel stores a rank's own block as it sends it. An op has one target, so that takes a lane of its own.
        Script beside = Script.sequence(ownBlock);
        if (beside.size() > 0) {
            lanes.add(Lane.of("own block", job, beside));
        }
        return lanes;
    }

    /** One rank on one ring. Step s sends the block of the rank s + 1 places back, or s places when only gathering. */
    private final class Station {
        private final Way way;
        private final Link link;
        private final int rank;
        private final int next;
        private final int previous;
        private final int slices;
        private final Place own;

        Station(Way way, int rank) {
            this.way = way;
            this.link = way.link();
            this.rank = rank;
            next = way.ring().next(rank);
            previous = way.ring().previous(rank);
            slices = way.slices().count();
            own = blocks(output, 0);
        }

        Script script() {
            List<Script> parts = new ArrayList<>();
            Loop first = loop().overhead(channels.stepCost());
            link.send(first, sums ? blocks(input, 1) : single(input), next, 0, landing(0));
            parts.add(first.times(slices));
            if (sums) {
                parts.add(summing(1, steps - 2));
                parts.add(summing(steps - 1, steps > 1 ? 1 : 0));
            }
            if (sums && gathers) {
                parts.add(turning());
            }
            if (gathers) {
                long from = sums ? steps + 1 : 1;
                Loop forward = after(from);
                link.send(forward, blocks(output, 1), next, 0, blocks(output, 1));
                parts.add(forward.times((steps - 1) * slices));
                long all = (from + steps - 1) * slices;
                Loop last = loop();
                link.await(last, previous, 0, all - 1);
                parts.add(last.times(1));
            }
            return Script.sequence(parts);
        }

        private Script summing(long from, long count) {
            Loop loop = after(from);
            link.sendSum(
                    loop,
                    blocks(gathers ? output : staging, from + 1),
                    blocks(input, from + 1),
                    next,
                    0,
                    landing(from));
            return loop.times(Math.max(0, count) * slices);
        }

        /** The step that completes the rank's own block and sends it on. */
        private Script turning() {
            Loop loop = after(steps);
            if (cluster.sameNode(rank, next)) {
                link.sendSum(loop, single(staging), blocks(input, 0), next, 0, own);
            } else {
                link.send(loop.sum(single(staging), blocks(input, 0), rank, own), own, next, 0, own);
            }
            return loop.times(slices);
        }

        Script ownBlock() {
            if (!sums) {
                return loop().copy(single(input), rank, own).times(slices);
            }
            Loop loop = loop();
            link.await(loop, previous, 0, (steps - 1) * slices);
            loop.sum(
                    gathers ? single(staging) : blocks(staging, 0),
                    blocks(input, 0),
                    rank,
                    gathers ? own : single(output));
            return loop.times(gathers && !cluster.sameNode(rank, next) ? 0 : slices);
        }

        /** Where the slices of a step before the turn land. An all-reduce keeps its partial sums in the output. */
        private Place landing(long step) {
            if (!sums) {
                return own;
            }
            return gathers && step == steps - 1 ? single(staging) : blocks(gathers ? output : staging, step + 1);
        }

        /** A loop whose turns each start when the slice of the step before has come. */
        private Loop after(long step) {
            Loop loop = loop();
            link.await(loop, previous, 0, (step - 1) * slices);
            return loop.overhead(channels.stepCost());
        }

        private Loop loop() {
            return new Loop(rank, way.slices());
        }

        private Place single(int buffer) {
            return Place.of(buffer, way.slices());
        }

        /** The block of the rank {@code back} places before this one, and of one further back at each step. */
        private Place blocks(int buffer, long back) {
            return new Place(buffer, way.slices(), way.ring(), way.ring().positionOf(rank) - back, block);
        }
    }
}
