package io.fabrictwin.model.plan;

import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.hardware.Fabric;
import io.fabrictwin.model.ops.Lane;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.Stream;

/**
 * Hardware, buffers, queue pairs and lanes: all that an engine needs. Immutable, and small however many ops it has.
 *
 * @param flags the names of each rank's signals and counters, by index: "signal s"
 * @param lanesByRank makes a rank's lanes on demand; an unused rank has none
 * @param programs the jobs that call the collective library, whose lanes follow those of {@code lanesByRank}
 * @param repeats how often all of it runs, each time from the start: flags at 0, queues empty, a barrier between
 * @param byExecutor whether our executor posts, in place of a library whose overhead ops then cost nothing
 * @param notes what the workload chose or assumed, a sentence each
 */
public record Plan(
        Cluster cluster,
        List<Job> jobs,
        List<Buffer> buffers,
        List<String> flags,
        List<Context> contexts,
        Wiring wiring,
        IntFunction<List<Lane>> lanesByRank,
        List<StreamProgram> programs,
        int repeats,
        Noise noise,
        boolean byExecutor,
        List<String> notes,
        List<Attachment> attachments) {
    public int ranks() {
        return cluster.ranks();
    }

    /** A rank's lanes, each op of which the {@link PlanVerifier} sees as it is read. */
    public List<Lane> lanes(int rank) {
        Stream<Lane> lowered = programs.stream().flatMap(program -> program.lanes(rank).stream());
        return PlanVerifier.verified(
                this,
                rank,
                Stream.concat(lanesByRank.apply(rank).stream(), lowered).toList());
    }

    /** The same hardware, buffers and connections, with these lanes in place of all its own and its programs'. */
    public Plan withLanes(IntFunction<List<Lane>> lanes) {
        return new Plan(
                cluster,
                jobs,
                buffers,
                flags,
                contexts,
                wiring,
                lanes,
                List.of(),
                repeats,
                noise,
                byExecutor,
                notes,
                attachments);
    }

    /** The same flags and connections, on which one program runs once, on all of the cluster or its first nodes. */
    public Plan withOnly(Cluster part, Job job, List<Buffer> sized, StreamProgram program) {
        return new Plan(
                part,
                List.of(job),
                sized,
                flags,
                contexts,
                wiring,
                rank -> List.of(),
                List.of(program),
                1,
                noise,
                byExecutor,
                List.of(),
                List.of());
    }

    public Fabric fabric() {
        return new Fabric(cluster, noise.seed());
    }
}
