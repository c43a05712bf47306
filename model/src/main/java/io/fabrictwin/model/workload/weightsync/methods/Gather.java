package io.fabrictwin.model.workload.weightsync.methods;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.library.Call;
import io.fabrictwin.model.library.Communicator;
import io.fabrictwin.model.library.Library;
import io.fabrictwin.model.library.choice.LibraryKeys;
import io.fabrictwin.model.library.choice.LibraryKind;
import io.fabrictwin.model.llm.layout.ParallelLayout;
import io.fabrictwin.model.llm.tensors.TensorBox;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.plan.Address;
import io.fabrictwin.model.plan.RankGroups;
import io.fabrictwin.model.units.Size;
import io.fabrictwin.model.units.Sizes;
import io.fabrictwin.model.workload.PlanBuilder;
import io.fabrictwin.model.workload.weightsync.layouts.BoxRuns;
import io.fabrictwin.model.workload.weightsync.layouts.Bucket;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import io.fabrictwin.model.workload.weightsync.layouts.Shards;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.IntStream;

/**
 * Puts a bucket's whole tensors together from the trainers' shards, as ROLL does. Each rank packs its slices, the library
 * all-gathers them over the ranks that share those tensors, and whoever wants the bucket unpacks it. If that rank is on
 * another stage than the bucket, the packed slices are first broadcast across the stages.
 */
final class Gather {
    private static final int ALIGNMENT = 16;

    /** Many times what a library's slots hold. */
    private static final long LARGE_BUCKET = 256 * Size.MIB;

    /** Consecutive ranks that hold some tensors between them: a TP group, or all that share the experts. */
    private record Team(int size, Optional<Communicator> communicator) {}

    /**
     * The parts of a bucket that one team gathers.
     *
     * @param slot the bytes that each member gives, which is what the fullest has
     * @param packedAt where that is among a rank's packed slices, and {@code gatheredAt} among all that is gathered
     */
    private record TeamSection(
            Team team, List<Bucket.BucketPart> parts, long slot, long packedAt, long gatheredAt, Optional<Call> call) {}

    /** @param bucket in the trainer's type */
    private record GatherRecipe(
            Bucket bucket, List<TeamSection> sections, long packed, long gathered, Optional<Call> acrossStages) {}

    /** A member's slices of one part, at this offset in its slot. */
    private record Contribution(Bucket.BucketPart part, BoxRuns boxes, long offset) {}

    private final Sync sync;
    private final Buckets buckets;
    private final TrainerSource source;
    private final Shards trainers;
    private final int stageRanks;
    private final int wanting;
    private final List<GatherRecipe> recipes;
    private final boolean crossesStages;
    private final int packed;
    private final int gathered;

    /** The same for every rank that wants the bucket, and costly to work out in a wide team. */
    private final Map<Integer, List<Move>> unpacking = new ConcurrentHashMap<>();

    /** Each bucket ends up with {@code wanting} ranks, from its sender on. */
    Gather(Sync sync, PlanBuilder plan, Library library, Buckets buckets, int wanting) {
        this.sync = sync;
        this.buckets = buckets;
        this.wanting = wanting;
        source = TrainerSource.toGather(sync, plan);
        trainers = source.shards();
        ParallelLayout layout = trainers.layout();
        stageRanks = layout.stageRanks();
        crossesStages = buckets.senders() < layout.stages();
        Team dense = team(library, "tp", layout.tp() * layout.fsdp());
        int expertRanks = layout.fsdp() > 1 ? dense.size : layout.ep() * layout.expertTp();
        Team experts = expertRanks == dense.size ? dense : team(library, "ep", expertRanks);
        Optional<Communicator> pipeline = crossesStages
                ? Optional.of(
                        library.communicator("pp", RankGroups.strided(trainers.count(), layout.stages(), stageRanks)))
                : Optional.empty();
        recipes = IntStream.range(0, buckets.count())
                .mapToObj(turn -> recipe(buckets.get(turn).typedAs(trainers), dense, experts, pipeline))
                .toList();
        long mostPacked = recipes.stream().mapToLong(GatherRecipe::packed).max().orElse(0);
        long mostGathered =
                recipes.stream().mapToLong(GatherRecipe::gathered).max().orElse(0);
        packed = plan.buffer(sync.temporary("packed slices", rank -> trainers.contains(rank) ? mostPacked : 0));
        gathered =
                plan.buffer(sync.temporary("all-gathered slices", rank -> trainers.contains(rank) ? mostGathered : 0));
    }

    private Team team(Library library, String name, int size) {
        return new Team(
                size,
                size == 1
                        ? Optional.empty()
                        : Optional.of(library.communicator(name, RankGroups.strided(trainers.count(), size, 1))));
    }

    private GatherRecipe recipe(Bucket bucket, Team dense, Team experts, Optional<Communicator> pipeline) {
        int first = bucket.stage() * stageRanks;
        Team alone = new Team(1, Optional.empty());
        Map<Team, List<Bucket.BucketPart>> byTeam = new LinkedHashMap<>();
        for (Bucket.BucketPart part : bucket.parts()) {
            Team team = part.boxes().stack().weight().isExpert() ? experts : dense;
            boolean allHaveIt = IntStream.range(first, first + team.size)
                    .allMatch(rank -> bytes(contributions(List.of(part), rank))
                            == part.boxes().bytes());
            byTeam.computeIfAbsent(allHaveIt ? alone : team, unused -> new ArrayList<>())
                    .add(part);
        }
        List<TeamSection> sections = new ArrayList<>();
        long packedBytes = 0;
        long gatheredBytes = 0;
        for (Map.Entry<Team, List<Bucket.BucketPart>> entry : byTeam.entrySet()) {
            Team team = entry.getKey();
            long fullest = IntStream.range(first, first + team.size)
                    .mapToLong(rank -> bytes(contributions(entry.getValue(), rank)))
                    .max()
                    .orElse(0);
            long slot = Sizes.roundUp(fullest, ALIGNMENT);
            Optional<Call> call = team.communicator.map(all -> all.allGather(slot * team.size, Dtype.FP8));
            sections.add(new TeamSection(team, entry.getValue(), slot, packedBytes, gatheredBytes, call));
            packedBytes += call.isPresent() || crossesStages ? slot : 0;
            gatheredBytes += call.isPresent() ? slot * team.size : 0;
        }
        long across = packedBytes;
        return new GatherRecipe(
                bucket,
                sections,
                packedBytes,
                gatheredBytes,
                pipeline.map(stages -> stages.pipelinedBroadcast(across, Dtype.FP8, bucket.stage())));
    }

    private List<Contribution> contributions(List<Bucket.BucketPart> parts, int rank) {
        List<Contribution> all = new ArrayList<>();
        long offset = 0;
        for (Bucket.BucketPart part : parts) {
            for (BoxRuns boxes : part.boxes().within(trainers.shard(part.boxes().stack(), rank))) {
                all.add(new Contribution(part, boxes, offset));
                offset += boxes.bytes();
            }
        }
        return all;
    }

    private static long bytes(List<Contribution> contributions) {
        return contributions.stream().mapToLong(each -> each.boxes.bytes()).sum();
    }

    /**
     * Whether no rank gains by running ahead of a call. A broadcast across stages lets its root do so, by as much as the
     * library buffers, which without a library is everything.
     */
    boolean isInLockStep(Settings settings) {
        return !crossesStages
                || (settings.get(LibraryKeys.LIBRARY) != LibraryKind.NONE
                        && buckets.totalBytes() / buckets.count() >= LARGE_BUCKET);
    }

    TrainerSource source() {
        return source;
    }

    /** The turns in which a trainer has a part. */
    List<Integer> turnsOf(int rank) {
        int width = trainers.layout().gatherWidth();
        boolean helps = trainers.contains(rank) && rank % stageRanks < Sizes.roundUp(wanting, width);
        return helps ? buckets.turnsOf(crossesStages ? 0 : rank - rank % stageRanks) : List.of();
    }

    /** How many trainers have a part in any turn. */
    int helpers() {
        return (int) trainers.ranks().filter(rank -> !turnsOf(rank).isEmpty()).count();
    }

    private boolean wants(int turn, int rank) {
        return isAmongTheFirst(wanting, turn, rank);
    }

    private boolean isAmongTheFirst(long count, int turn, int rank) {
        return rank >= buckets.sender(turn) && rank < buckets.sender(turn) + count;
    }

    /**
     * One trainer's part in one turn.
     *
     * @param target where the bucket goes, in the type that travels. A rank that wants it must have allocated that
     */
    void write(PhaseOps ops, int turn, ByteRange target) {
        int rank = ops.rank();
        GatherRecipe recipe = recipes.get(turn);
        List<TeamSection> gathering = recipe.sections.stream()
                .filter(section -> section.call.isPresent()
                        && isAmongTheFirst(Sizes.roundUp(wanting, section.team.size), turn, rank))
                .toList();
        boolean packs = crossesStages || !gathering.isEmpty();
        if (packs) {
            ops.alloc(packed, recipe.packed);
            if (rank / stageRanks == recipe.bucket.stage()) {
                (crossesStages ? recipe.sections : gathering).forEach(section -> pack(ops, section));
            }
            recipe.acrossStages.ifPresent(call -> ops.call(call, Address.of(packed), Address.of(packed)));
        }
        if (!gathering.isEmpty()) {
            ops.alloc(gathered, recipe.gathered);
        }
        gathering.forEach(section -> ops.call(
                section.call.orElseThrow(),
                new Address(packed, section.packedAt),
                new Address(gathered, section.gatheredAt)));
        if (wants(turn, rank)) {
            unpack(ops, turn, target);
        }
        if (!gathering.isEmpty()) {
            ops.free(gathered);
        }
        if (packs) {
            ops.free(packed);
        }
    }

    private void pack(PhaseOps ops, TeamSection section) {
        int rank = ops.rank();
        for (Contribution own : contributions(section.parts, rank)) {
            source.region(own.boxes.stack(), rank)
                    .moves(own.boxes, slot(own, rank, packed, section.packedAt))
                    .forEach(ops::copy);
        }
    }

    private void unpack(PhaseOps ops, int turn, ByteRange target) {
        GatherRecipe recipe = recipes.get(turn);
        int rank = ops.rank();
        List<Move> moves = new ArrayList<>();
        unpacking.computeIfAbsent(turn, unused -> fromTeams(recipe, target)).forEach(move -> moves.add(move.on(rank)));
        for (TeamSection section : recipe.sections) {
            if (section.call.isEmpty()) {
                for (Contribution whole : contributions(section.parts, recipe.bucket.stage() * stageRanks)) {
                    StackRegion from = crossesStages
                            ? slot(whole, rank, packed, section.packedAt)
                            : source.region(whole.boxes.stack(), rank);
                    moves.addAll(from.moves(whole.boxes, StackRegion.of(whole.part, whole.boxes, target.on(rank))));
                }
            }
        }
        ops.overhead(sync.costs().converting(recipe.bucket.weights()));
        if (sync.roles().convertsAt(Roles.Converter.SENDER)) {
            sync.requantize(ops, recipe.bucket.weights(), moves, List.of(new Move(target, target).on(rank)));
        } else {
            moves.forEach(ops::copy);
        }
    }

    /** Alike slices of successive members become the legs of one copy. */
    private List<Move> fromTeams(GatherRecipe recipe, ByteRange target) {
        Map<Bucket.BucketPart, List<Move>> byPart = new LinkedHashMap<>();
        Map<Bucket.BucketPart, TensorBox> latest = new HashMap<>();
        for (TeamSection section : recipe.sections) {
            for (int member = 0; section.call.isPresent() && member < section.team.size; member++) {
                for (Contribution given : contributions(section.parts, recipe.bucket.stage() * stageRanks + member)) {
                    TensorBox before = latest.put(given.part, given.boxes.first());
                    if (!given.boxes.first().equals(before)) {
                        StackRegion from =
                                slot(given, target.rank(), gathered, section.gatheredAt + member * section.slot);
                        List<Move> next = from.moves(given.boxes, StackRegion.of(given.part, given.boxes, target));
                        boolean apart = before != null && !before.overlaps(given.boxes.first());
                        append(byPart.computeIfAbsent(given.part, unused -> new ArrayList<>()), next, apart);
                    }
                }
            }
        }
        return byPart.values().stream().flatMap(List::stream).toList();
    }

    private static void append(List<Move> moves, List<Move> next, boolean mayJoin) {
        int start = moves.size() - next.size();
        for (int i = 0; i < next.size(); i++) {
            Optional<Move> joined = mayJoin && start >= 0 ? moves.get(start + i).then(next.get(i)) : Optional.empty();
            if (joined.isPresent()) {
                moves.set(start + i, joined.get());
            } else {
                moves.add(next.get(i));
            }
        }
    }

    private static StackRegion slot(Contribution slices, int rank, int buffer, long start) {
        return new StackRegion(slices.boxes.stack(), slices.boxes.first(), rank, buffer, start + slices.offset);
    }
}
