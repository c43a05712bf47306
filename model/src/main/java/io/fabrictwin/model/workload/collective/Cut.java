package io.fabrictwin.model.workload.collective;

/**
 * How a bundle's data is cut on its way. A GPU passes a slice at a time to a peer in its node, and a chunk of one or more
 * slices to a peer in another. A loop takes one slice a turn.
 */
sealed interface Cut {
    static Listed into(int slices) {
        return new Listed(slices, 1);
    }

    int turns();

    /** Where a turn's slice starts among {@code bytes}. */
    long start(long bytes, long turn);

    long chunk(long bytes);

    /** How many of the library's slices the turn stands for. */
    long weight(long turn);

    /** How many turns of a sender in the same node must have ended before this one starts, or 0 for no wait. */
    long turnsNeeded(long turn);

    /** The same in puts of a sender in another node. */
    long putsNeeded(long turn);

    /** The first turn of the chunk that this turn completes, or -1 if it completes none. */
    long chunkEndedBy(long turn);

    /** Whether the turn runs without waiting for its bytes, and so must leave the real ones alone. */
    boolean standsIn(long turn);

    /** Equal slices, {@code batch} to a chunk. */
    record Listed(int turns, int batch) implements Cut {
        @Override
        public long start(long bytes, long turn) {
            return Part.start(bytes, turn, turns);
        }

        @Override
        public long chunk(long bytes) {
            return bytes / turns * batch;
        }

        @Override
        public long weight(long turn) {
            return 1;
        }

        @Override
        public long turnsNeeded(long turn) {
            return turn + 1;
        }

        @Override
        public long putsNeeded(long turn) {
            return (batch == 1 ? turn : turn / batch) + 1;
        }

        @Override
        public long chunkEndedBy(long turn) {
            return batch == 1 ? turn : (turn + 1) % batch == 0 || turn == turns - 1 ? turn - turn % batch : -1;
        }

        @Override
        public boolean standsIn(long turn) {
            return false;
        }
    }

    /**
     * Only the first and the last of the slices are listed. They fill and drain the pipeline, and between them every hop
     * streams the rest at once. The turns are the first slice, the rest of its chunk if any, the body, and the same
     * backwards.
     */
    record Streamed(long slices, int batch) implements Cut {
        /** The turn that carries all but the first and last chunks. */
        int body() {
            return batch > 1 ? 2 : 1;
        }

        @Override
        public int turns() {
            return 2 * body() + 1;
        }

        @Override
        public long start(long bytes, long turn) {
            return Part.start(bytes, slicesBefore(turn), slices);
        }

        private long slicesBefore(long turn) {
            if (turn > body()) {
                return slices - slicesBefore(turns() - turn);
            }
            return turn == body() ? batch : turn;
        }

        @Override
        public long chunk(long bytes) {
            return bytes / slices * batch;
        }

        @Override
        public long weight(long turn) {
            return slicesBefore(turn + 1) - slicesBefore(turn);
        }

        @Override
        public long turnsNeeded(long turn) {
            return standsIn(turn) ? 0 : turn + 1;
        }

        /** The puts are the first chunk, the body and the last chunk. */
        @Override
        public long putsNeeded(long turn) {
            return turn == 0 ? 1 : turn == body() + 1 ? 3 : 0;
        }

        @Override
        public long chunkEndedBy(long turn) {
            return turn == body() - 1 ? 0 : turn == turns() - 1 ? body() + 1 : -1;
        }

        @Override
        public boolean standsIn(long turn) {
            return turn > 0 && turn < turns() - 1;
        }
    }
}
