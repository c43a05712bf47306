package io.fabrictwin.hardware.gpu;

/** An address in a rank's data memory, in bytes, or in its control memory, in words. Each leg lies one step further on. */
record Place(int rank, int rankStep, int offset, int offsetStep) {
    static final Place NONE = at(0, 0);

    static Place at(int rank, int offset) {
        return new Place(rank, 0, offset, 0);
    }

    int rank(int leg) {
        return rank + leg * rankStep;
    }

    int offset(int leg) {
        return offset + leg * offsetStep;
    }

    Place plus(int distance) {
        return new Place(rank, rankStep, offset + distance, offsetStep);
    }
}
