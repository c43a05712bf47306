package io.fabrictwin.model.workload.weightsync.layouts;

import java.util.List;
import java.util.Optional;

/**
 * What a worker reads from one trainer in another node before either of them turns to someone else.
 *
 * @param step greater than that of each earlier visit by this worker or to this trainer
 * @param place the trainer's place among those that the worker visits
 * @param queued whether another worker visits the trainer just before
 * @param next the worker that visits the trainer just after, if that is another
 */
public record Visit(int step, int place, List<ShardTransfer> transfers, boolean queued, Optional<Successor> next) {
    /** @param place the trainer's place among those that this worker visits */
    public record Successor(int worker, int place) {}

    Visit followedBy(Successor successor) {
        return new Visit(step, place, transfers, queued, Optional.of(successor));
    }
}
