package io.fabrictwin.model.workload.weightsync.layouts;

import java.util.List;
import java.util.Optional;

/**
 * What an initiator moves through its NICs, from or to one target, before either of them turns to someone else.
 *
 * @param step greater than that of each earlier visit by this initiator or to this target
 * @param place the target's place among those that the initiator visits
 * @param queued whether another initiator visits the target just before
 * @param next the initiator that visits the target just after, if that is another
 */
public record Visit(int step, int place, List<ShardTransfer> transfers, boolean queued, Optional<Successor> next) {
    /** @param place the target's place among those that this initiator visits */
    public record Successor(int initiator, int place) {}

    Visit followedBy(Successor successor) {
        return new Visit(step, place, transfers, queued, Optional.of(successor));
    }
}
