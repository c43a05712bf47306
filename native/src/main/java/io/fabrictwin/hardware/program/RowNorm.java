package io.fabrictwin.hardware.program;

import io.fabrictwin.hardware.numeric.Elements;
import io.fabrictwin.hardware.numeric.Minifloat;
import io.fabrictwin.hardware.program.Contents.History;
import io.fabrictwin.hardware.program.Contents.Span;
import io.fabrictwin.hardware.program.Patterns.Phased;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.ops.Epilogue;
import io.fabrictwin.model.units.Sizes;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntUnaryOperator;
import java.util.stream.LongStream;

/**
 * The reference for a fused epilogue: residual add, RMSNorm and FP8 quantization of one row, in double precision. The
 * whole row shares one factor, so the results of periodic operands are periodic too.
 */
record RowNorm(Contents contents, Dtype dtype, Epilogue epilogue) {
    private static final double EPSILON = 1e-6;
    private static final int PACK = 16;

    /** A sum of squares in fp32 depends on its order, so what is divided by its root may round the other way. */
    private static final int ULPS = 1;

    private static final int FP32_ULPS = 64;

    /** Elements of the row over which each operand is one pattern. */
    private record Piece(int first, int count, Phased sum, Phased residual, Phased weights) {}

    private record Statistics(double rms, double largest) {}

    /** What a result's pattern depends on. */
    private record Result(Dtype dtype, Epilogue epilogue, List<Piece> row, int piece) {}

    /** Stores the new residual, then the normalised row, then for FP8 its scale at the next pack. Returns those. */
    List<Extent> store(List<Extent> sources, long residual, long weights, long target, History history) {
        int bytes = (int) sources.get(0).bytes();
        int width = bytes / dtype.bytes();
        boolean quantizes = epilogue != Epilogue.RMSNORM;
        Dtype out = quantizes ? Dtype.FP8 : dtype;
        Extent scale = Extent.of(target + bytes + (width + PACK - 1L) / PACK * PACK, quantizes ? Float.BYTES : 0);
        List<Extent> results = List.of(Extent.of(target, bytes + (long) width * out.bytes()), scale);
        List<Piece> row = pieces(sources, residual, weights);
        if (row.isEmpty()) {
            results.stream().filter(result -> result.bytes() > 0).forEach(contents::forget);
            return results;
        }
        Patterns patterns = contents.patterns();
        Statistics statistics = statistics(row, width);
        Minifloat format = epilogue == Epilogue.RMSNORM_FP8 ? Minifloat.E4M3 : Minifloat.E4M3_FNUZ;
        double unit = statistics.largest() > 0 ? statistics.largest() / statistics.rms() / format.largest() : 1;
        for (int i = 0; i < row.size(); i++) {
            Piece piece = row.get(i);
            IntUnaryOperator normalised = index -> {
                double y = weighted(piece, index) / statistics.rms();
                return quantizes ? format.encode((float) (y / unit)) : Elements.encode(dtype, (float) y);
            };
            contents.store(
                    Extent.of(target + (long) piece.first() * dtype.bytes(), (long) piece.count() * dtype.bytes()),
                    patterns.sum(dtype, List.of(piece.sum(), piece.residual())),
                    history);
            contents.store(
                    Extent.of(target + bytes + (long) piece.first() * out.bytes(), (long) piece.count() * out.bytes()),
                    patterns.inexact(
                            new Result(dtype, epilogue, row, i), out, out == Dtype.FP32 ? FP32_ULPS : ULPS, normalised),
                    history);
        }
        if (quantizes) {
            Result key = new Result(dtype, epilogue, row, row.size());
            contents.store(
                    scale,
                    patterns.inexact(key, Dtype.FP32, FP32_ULPS, index -> Float.floatToRawIntBits((float) unit)),
                    history);
        }
        return results;
    }

    /** Empty if any element cannot be foretold. */
    private List<Piece> pieces(List<Extent> sources, long residual, long weights) {
        long[] firsts = LongStream.concat(sources.stream().mapToLong(Extent::first), LongStream.of(residual, weights))
                .toArray();
        int size = dtype.bytes();
        int legs = sources.size();
        List<Piece> row = new ArrayList<>();
        for (long done = 0, bytes; done < sources.get(0).bytes(); done += bytes) {
            long at = done;
            List<Span> spans = LongStream.of(firsts)
                    .mapToObj(first -> contents.from(first + at))
                    .toList();
            bytes = Math.min(sources.get(0).bytes() - done, Span.shortest(spans));
            List<Phased> operands = spans.stream().map(Span::content).toList();
            if (bytes % size != 0 || !operands.stream().allMatch(contents.patterns()::isExact)) {
                return List.of();
            }
            Phased sum = contents.patterns().sum(dtype, operands.subList(0, legs));
            row.add(new Piece((int) done / size, (int) bytes / size, sum, operands.get(legs), operands.get(legs + 1)));
        }
        return row;
    }

    private Statistics statistics(List<Piece> row, int width) {
        double squares = 0;
        double largest = 0;
        for (Piece piece : row) {
            int period = Patterns.PERIOD / dtype.bytes();
            for (int index = 0; index < Math.min(period, piece.count()); index++) {
                double z = newResidual(piece, index);
                long repeats = Sizes.ceilDiv(piece.count() - index, period);
                squares += z * z * repeats;
                largest = Math.max(largest, Math.abs(weighted(piece, index)));
            }
        }
        return new Statistics(Math.sqrt(squares / width + EPSILON), largest);
    }

    private float newResidual(Piece piece, int index) {
        Patterns patterns = contents.patterns();
        return patterns.element(piece.sum(), dtype, index) + patterns.element(piece.residual(), dtype, index);
    }

    private double weighted(Piece piece, int index) {
        return (double) newResidual(piece, index) * contents.patterns().element(piece.weights(), dtype, index);
    }
}
