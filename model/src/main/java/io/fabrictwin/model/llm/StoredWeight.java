package io.fabrictwin.model.llm;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.units.Sizes;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.LongStream;
import java.util.stream.Stream;

/**
 * One weight in a checkpoint's headers, put together from its values and its scales. The names and shapes of those say
 * how it is quantized.
 *
 * @param shape unpacked, in the order in which it is stored; of one expert, if they are stacked
 * @param stacked how many experts the tensor stacks, or 0
 * @param encoding with its blocks in that same order
 */
record StoredWeight(String name, List<Long> shape, int stacked, Encoding encoding) {
    private static final Pattern STACKED = Pattern.compile("(^|\\.)experts\\.(?!\\d)");
    private static final List<String> SCALES =
            List.of("_scale_inv", "_scale", "_scales", "_scale_2", "_global_scale", "_shape");
    private static final List<String> ACTIVATION_SCALES =
            List.of(".input_scale", ".input_global_scale", ".k_scale", ".v_scale");
    private static final int USUAL_BLOCK = 128;

    static List<StoredWeight> group(Map<String, SafetensorsHeaders.StoredTensor> tensors) {
        Map<String, StoredWeight> byValues = new LinkedHashMap<>();
        Set<String> scales = new HashSet<>();
        tensors.forEach((name, tensor) -> byValues.put(name, of(name, tensor, tensors, scales)));
        byValues.keySet().removeAll(scales);
        return List.copyOf(byValues.values());
    }

    /** @param taken collects the names of the tensors that turn out to be scales */
    private static StoredWeight of(
            String stored,
            SafetensorsHeaders.StoredTensor values,
            Map<String, SafetensorsHeaders.StoredTensor> tensors,
            Set<String> taken) {
        boolean stacked = STACKED.matcher(stored).find() && values.shape().size() > 1;
        int experts = stacked ? values.shape().get(0).intValue() : 0;
        List<Long> shape =
                values.shape().subList(stacked ? 1 : 0, values.shape().size());
        String suffix = Stream.of("_blocks", "_packed")
                .filter(stored::endsWith)
                .findFirst()
                .orElse("");
        String name = stored.substring(0, stored.length() - suffix.length());
        boolean narrow = values.elementBytes() == 1 || !suffix.isEmpty();
        if (!narrow || shape.size() < 2 || SCALES.stream().noneMatch(scale -> tensors.containsKey(name + scale))) {
            return new StoredWeight(stored, shape, experts, plain(values));
        }
        Encoding encoding = values(name, suffix, values, tensors);
        List<Long> unpacked =
                List.of(shape.get(0), shape.get(1) * encoding.arrays().get(0).inBlock());
        for (String scale :
                Stream.concat(SCALES.stream(), ACTIVATION_SCALES.stream()).toList()) {
            String scaleName = Encoding.nameBeside(name, scale);
            SafetensorsHeaders.StoredTensor tensor = tensors.get(scaleName);
            if (tensor != null) {
                taken.add(scaleName);
                encoding = encoding.and(scales(scaleName, scale, tensor, unpacked, stacked));
            }
        }
        boolean blocks = encoding.arrays().get(1).inBlock() != Encoding.WHOLE;
        return new StoredWeight(
                name,
                unpacked,
                experts,
                blocks && encoding.name().equals("FP8")
                        ? new Encoding("block FP8", encoding.arrays(), false)
                        : encoding);
    }

    private static Encoding plain(SafetensorsHeaders.StoredTensor tensor) {
        String name = tensor.dtype().startsWith("F") ? "fp" + tensor.elementBytes() * Byte.SIZE : tensor.dtype();
        return Encoding.plain(name.toLowerCase(Locale.ROOT), tensor.elementBytes(), !tensor.isFloating());
    }

    /** The encoding of the values alone. */
    private static Encoding values(
            String name,
            String suffix,
            SafetensorsHeaders.StoredTensor values,
            Map<String, SafetensorsHeaders.StoredTensor> tensors) {
        List<Long> shape = values.shape();
        if (suffix.equals("_blocks") && shape.get(shape.size() - 1) == Encoding.MXFP4_GROUP / 2) {
            return packed(Encoding.MXFP4.name(), Encoding.MXFP4.arrays().get(0));
        }
        if (values.dtype().equals("U8")
                && tensors.containsKey(name + (suffix.isEmpty() ? "_scale_2" : "_global_scale"))) {
            return packed("NVFP4", new Encoding.StoredArray(suffix, 1, 2, 1, 2));
        }
        if (suffix.equals("_packed") && values.dtype().equals("I32")) {
            // The header does not say how many values share a word. HeaderWeights corrects this where a config does.
            return packed("INT4", new Encoding.StoredArray(suffix, Integer.BYTES, 2, 1, 8));
        }
        if (suffix.isEmpty() && (values.isFloating() || values.dtype().equals("I8"))) {
            return Encoding.plain(values.isFloating() ? "FP8" : "INT8", 1, false);
        }
        throw Origin.of(values.file())
                .error(name + suffix + ", of type " + values.dtype() + " and shape " + shape
                        + ", is in no known quantization; use the model's config.json with workload.dtype");
    }

    private static Encoding packed(String name, Encoding.StoredArray values) {
        return new Encoding(name, List.of(values), false);
    }

    private static Encoding.StoredArray scales(
            String name, String suffix, SafetensorsHeaders.StoredTensor tensor, List<Long> weight, boolean stacked) {
        List<Long> shape = tensor.shape().stream().skip(stacked ? 1 : 0).toList();
        if (suffix.equals("_shape")) {
            return Encoding.StoredArray.scalar(suffix, 2L * tensor.elementBytes());
        }
        if (shape.size() < 2 && !shape.equals(weight.subList(0, 1))) {
            if (shape.isEmpty() || shape.get(0) == 1) {
                return Encoding.StoredArray.scalar(suffix, tensor.elementBytes());
            }
        } else if (shape.size() <= 2) {
            long usual = suffix.equals("_scale_inv") ? USUAL_BLOCK : Encoding.WHOLE;
            long rows = block(weight.get(0), shape.get(0), usual);
            long columns = shape.size() < 2 ? Encoding.WHOLE : block(weight.get(1), shape.get(1), usual);
            if (rows > 0 && columns > 0) {
                return new Encoding.StoredArray(suffix, tensor.elementBytes(), shape.size(), rows, columns);
            }
        }
        throw Origin.of(tensor.file())
                .error(name + ", of shape " + tensor.shape() + ", has no whole blocks of its weight, of shape " + weight
                        + "; use the model's config.json with workload.dtype");
    }

    /** The length of the blocks, {@code count} of which cover a dimension; 0 if none does. */
    private static long block(long length, long count, long usual) {
        long even = Sizes.ceilDiv(length, count);
        return LongStream.of(usual, Long.highestOneBit(2 * even - 1), even)
                .filter(block -> Sizes.ceilDiv(length, block) == count)
                .findFirst()
                .orElse(0);
    }

    /** The same bytes, read as integers of 8 bits in place of 4. */
    StoredWeight asInt8() {
        List<Encoding.StoredArray> arrays = encoding.arrays().stream()
                .map(array -> array.withBlock(
                        array.outBlock(),
                        array.inBlock() == Encoding.WHOLE ? Encoding.WHOLE : Math.max(1, array.inBlock() / 2)))
                .toList();
        return new StoredWeight(
                name, List.of(shape.get(0), shape.get(1) / 2), stacked, new Encoding("INT8", arrays, false));
    }
}
