package io.fabrictwin.model.workload.collective;

/**
 * How a bundle's data is cut on its way.
 *
 * @param slices what a GPU passes to a peer in its node at a time, as a count
 * @param batch how many slices make a chunk, which is what crosses the network at a time
 */
record Cut(int slices, int batch) {
    static Cut into(int slices) {
        return new Cut(slices, 1);
    }

    boolean endsChunk(long turn) {
        return (turn + 1) % batch == 0 || turn == slices - 1;
    }
}
