package io.fabrictwin.sim.state;

import java.util.Arrays;
import java.util.Objects;
import java.util.stream.Stream;

/** An item for each rank and index, made when it is first used. Most ranks use few of a plan's flags and contexts. */
public final class RankTable<T> {
    private static final int PAGE_BITS = 6;
    private static final int PAGE = 1 << PAGE_BITS;

    private final int width;
    private final Maker<T> maker;

    /** Each page, and each item in it, is null until it is first used. */
    private final Object[][] pages;

    @FunctionalInterface
    public interface Maker<T> {
        T make(int rank, int index);
    }

    public RankTable(int ranks, int width, Maker<T> maker) {
        this.width = width;
        this.maker = maker;
        pages = new Object[Math.toIntExact(((long) ranks * width >> PAGE_BITS) + 1)][];
    }

    @SuppressWarnings("unchecked") // Only the maker's items are stored.
    public T get(int rank, int index) {
        long place = (long) rank * width + index;
        Object[] page = pages[(int) (place >> PAGE_BITS)];
        if (page == null) {
            page = new Object[PAGE];
            pages[(int) (place >> PAGE_BITS)] = page;
        }
        Object item = page[(int) place & (PAGE - 1)];
        if (item == null) {
            item = maker.make(rank, index);
            page[(int) place & (PAGE - 1)] = item;
        }
        return (T) item;
    }

    /** Those that have been made, by rank and then by index. */
    @SuppressWarnings("unchecked")
    public Stream<T> made() {
        return Arrays.stream(pages)
                .filter(Objects::nonNull)
                .flatMap(Arrays::stream)
                .filter(Objects::nonNull)
                .map(item -> (T) item);
    }
}
