package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.program.Patterns.Phased;
import io.fabrictwin.hardware.program.Patterns.Seeded;
import io.fabrictwin.model.ops.Dtype;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.BiConsumer;

/** What every byte of every rank should hold, as runs of patterns. Its cost grows with runs, never with bytes. */
final class Contents {
    /** A few are enough to tell a write from the ones just before it. */
    private static final int GENERATIONS = 5;

    private final Patterns patterns;
    private final Budget budget;
    private final NavigableMap<Long, Span> spans = new TreeMap<>();

    enum History {
        UNTOUCHED,
        WRITTEN,
        /** Written by another rank, or by the NIC. */
        RECEIVED
    }

    /** The bytes from {@code first} up to {@code end}. */
    record Span(long first, long end, Phased content, History history, int generation) {
        static long shortest(List<Span> spans) {
            return spans.stream().mapToLong(span -> span.end - span.first).min().orElseThrow();
        }

        Span within(long from, long to) {
            long start = Math.max(first, from);
            return new Span(start, Math.min(end, to), content.after(start - first), history, generation);
        }

        boolean continues(Span earlier) {
            return earlier.end == first
                    && earlier.content.after(first - earlier.first).equals(content)
                    && earlier.history == history
                    && earlier.generation == generation;
        }
    }

    Contents(Patterns patterns, Budget budget) {
        this.patterns = patterns;
        this.budget = budget;
    }

    Phased firstContent(int rank, int buffer) {
        return new Phased(patterns.seeded(new Seeded(rank, buffer, rank, 0)), 0);
    }

    void create(int rank, int buffer, Extent whole) {
        spans.put(
                whole.first(), new Span(whole.first(), whole.end(), firstContent(rank, buffer), History.UNTOUCHED, 0));
    }

    /** Gives the extent's spans to {@code reader}, each with the part of the extent that it covers. */
    void read(Extent extent, BiConsumer<Extent, Span> reader) {
        Span head = from(extent.first());
        if (head.end() >= extent.end()) {
            reader.accept(extent, head);
            return;
        }
        for (long done = 0; done < extent.bytes(); ) {
            long place = extent.at(done);
            Span span = from(place).within(place, place + extent.run(done));
            reader.accept(Extent.of(place, span.end() - place), span);
            done += span.end() - place;
        }
    }

    /** Stores new values, and returns their pattern from the target's first byte. */
    Phased write(Extent target, int writer, int buffer, long offset) {
        int owner = Extent.rankOf(target.first());
        int generation = from(target.first()).generation() % GENERATIONS + 1;
        Phased content = new Phased(patterns.seeded(new Seeded(owner, buffer, writer, generation)), 0).after(offset);
        for (long row = 0; row < target.rows(); row++) {
            long first = target.first() + row * target.stride();
            put(new Span(
                    first,
                    first + target.rowBytes(),
                    content.after(first - target.first()),
                    owner == writer ? History.WRITTEN : History.RECEIVED,
                    generation));
        }
        return content;
    }

    /** Of an extent with no gaps. */
    void store(Extent target, Phased content, History history) {
        put(new Span(target.first(), target.end(), content, history, 0));
    }

    void forget(Extent whole) {
        store(whole, Phased.UNKNOWN, History.WRITTEN);
    }

    Patterns patterns() {
        return patterns;
    }

    void copy(Extent source, Extent target, History history) {
        List<Span> copied = new ArrayList<>();
        for (long done = 0; done < source.bytes(); ) {
            Span span = from(source.at(done));
            long bytes = Math.min(span.end() - span.first(), Math.min(source.run(done), target.run(done)));
            copied.add(new Span(target.at(done), target.at(done) + bytes, span.content(), history, span.generation()));
            done += bytes;
        }
        copied.forEach(this::put);
    }

    /** Of extents with no gaps, and whole elements. */
    void sum(Dtype dtype, List<Extent> operands, Extent target, History history) {
        List<Span> summed = new ArrayList<>();
        int size = dtype.bytes();
        for (long done = 0, bytes; done < target.bytes(); done += bytes) {
            long at = done;
            List<Span> found =
                    operands.stream().map(operand -> from(operand.first() + at)).toList();
            long alike = Math.min(target.bytes() - done, Span.shortest(found));
            bytes = Math.max(size, alike / size * size);
            // An element made of two patterns' bytes is not worth foretelling.
            Phased content = alike >= size
                    ? patterns.sum(dtype, found.stream().map(Span::content).toList())
                    : Phased.UNKNOWN;
            summed.add(new Span(target.first() + at, target.first() + at + bytes, content, history, 0));
        }
        summed.forEach(this::put);
    }

    /** The span that holds a place, from that place on. */
    Span from(long place) {
        return Objects.requireNonNull(spans.floorEntry(place)).getValue().within(place, Long.MAX_VALUE);
    }

    private void put(Span span) {
        int before = spans.size();
        cutAt(span.first());
        cutAt(span.end());
        spans.subMap(span.first(), span.end()).clear();
        Map.Entry<Long, Span> lower = spans.lowerEntry(span.first());
        Span earlier = lower != null && span.continues(lower.getValue()) ? lower.getValue() : span;
        spans.put(
                earlier.first(),
                new Span(earlier.first(), span.end(), earlier.content(), span.history(), span.generation()));
        budget.spend(spans.size() - before);
    }

    private void cutAt(long place) {
        Map.Entry<Long, Span> lower = spans.lowerEntry(place);
        if (lower != null && lower.getValue().end() > place) {
            spans.put(lower.getKey(), lower.getValue().within(lower.getKey(), place));
            spans.put(place, lower.getValue().within(place, Long.MAX_VALUE));
        }
    }
}
