package io.fabrictwin.sim.shortcut;

import io.fabrictwin.sim.fold.Rails;

/**
 * What the lanes and queue pairs of a {@link ShortPlan} stand for. A bundle is one channel, with its ops as they are, that
 * stands for others which run in step with it. It loads each link, pipeline and proxy thread as they all would.
 */
public interface Weights {
    /** Everything stands for itself alone. */
    Weights NONE = new Weights() {
        @Override
        public int lanes(int rank, int place) {
            return 1;
        }

        @Override
        public int[] queuePairs(int rank, int context, int peer) {
            return new int[] {context};
        }
    };

    /** Whether every uplink carries so many alike flows that the hash loads them all much the same. */
    default boolean hashesAverageOut() {
        return false;
    }

    /** The rails that the lanes stand for, each of which has the same lanes on other GPUs; see {@link OneRail}. */
    default Rails rails() {
        return Rails.ALL;
    }

    /** How many lanes the one at this place among the rank's stands for, itself included. */
    int lanes(int rank, int place);

    /** The contexts whose queue pairs to the peer this context's stands for, itself included. Each keeps its own route. */
    int[] queuePairs(int rank, int context, int peer);

    /** Whether the queue pairs that one stands for may run ahead of it. */
    default boolean drifts() {
        return false;
    }

    /** What an op that stands for a whole call of the library asks of the hardware. */
    default CallLoad call(int index) {
        throw new IllegalStateException("no op of this plan stands for a call");
    }
}
