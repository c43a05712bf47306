package io.fabrictwin.model.llm;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.llm.architecture.JsonFields;
import io.fabrictwin.model.llm.tensors.Encoding;
import io.fabrictwin.model.llm.tensors.Weight;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.apache.commons.io.FilenameUtils;

/** Which linear layers a checkpoint quantizes, and how. */
final class Quantization {
    private static final String FIELD = "quantization_config";
    private static final String MODELOPT_FILE = "hf_quant_config.json";
    private static final String REGEX = "re:";
    private static final List<String> EXEMPTIONS =
            List.of("modules_to_not_convert", "ignored_layers", "exclude_modules", "ignore", "exclude");
    private static final Encoding.StoredArray INPUT_SCALE = Encoding.StoredArray.scalar(".input_scale", Float.BYTES);

    /** An encoding, and the modules that have it. */
    private record QuantScheme(Predicate<String> targets, Encoding encoding) {}

    private final JsonFields fields;
    private final List<QuantScheme> schemes = new ArrayList<>();
    private final Set<String> exemptNames = new HashSet<>();
    private final List<Predicate<String>> exemptPatterns = new ArrayList<>();
    private final boolean namesExperts;

    private Quantization(JsonFields fields, String method) {
        this.fields = fields;
        switch (method) {
            case "fp8" -> everywhere(transformersFp8());
            case "fbgemm_fp8" -> everywhere(Encoding.fp8("_scale", 1, Encoding.WHOLE));
            case "mxfp4" -> schemes.add(new QuantScheme(module -> module.contains(".experts."), Encoding.MXFP4));
            case "modelopt", "modelopt_fp4", "modelopt_fp8" -> everywhere(modelOpt());
            case "compressed-tensors", "compressed_tensors" -> addCompressedGroups();
            case "quark" -> everywhere(quark());
            default -> throw unknown("the method '" + method + "'");
        }
        for (String field : EXEMPTIONS) {
            for (String entry : fields.texts(field)) {
                if (entry.startsWith(REGEX) || entry.contains("*")) {
                    exemptPatterns.add(pattern(fields, field, entry));
                } else {
                    exemptNames.add(entry);
                }
            }
        }
        namesExperts = fields.object().toString().contains("experts");
    }

    /** ModelOpt may declare itself only in a file beside the config. */
    static Optional<Quantization> of(JsonFields config, Path configFile) {
        Path modelOpt = configFile.resolveSibling(MODELOPT_FILE);
        JsonFields owner = config.textOwner(FIELD);
        String method = owner.has(FIELD)
                ? owner.child(FIELD).text("quant_method").orElse("unnamed").toLowerCase(Locale.ROOT)
                : "unnamed";
        if (Files.exists(modelOpt) && (method.equals("unnamed") || method.startsWith("modelopt"))) {
            JsonFields file = JsonFields.read(modelOpt);
            JsonFields inner = file.has("quantization") ? file.child("quantization") : file;
            // With a null algorithm, only the KV cache is quantized.
            return inner.object().path("quant_algo").isNull()
                    ? Optional.empty()
                    : Optional.of(new Quantization(inner, "modelopt"));
        }
        return owner.has(FIELD) ? Optional.of(new Quantization(owner.child(FIELD), method)) : Optional.empty();
    }

    /** Empty for a weight that stays unquantized. */
    Optional<Encoding> encoding(Weight weight, int layer) {
        if (weight.usage() != Weight.WeightUse.LINEAR) {
            return Optional.empty();
        }
        Optional<Encoding> first = encoding(weight.name(layer, 0));
        for (int expert = 1; namesExperts && !weight.isStacked() && expert < weight.experts(); expert++) {
            if (!encoding(weight.name(layer, expert)).equals(first)) {
                throw unknown(
                        "a scheme that treats " + weight.name(layer, expert) + " unlike the layer's first expert");
            }
        }
        return first;
    }

    private Optional<Encoding> encoding(String tensor) {
        String module = tensor.endsWith(".weight") ? tensor.substring(0, tensor.lastIndexOf('.')) : tensor;
        return schemes.stream()
                .filter(scheme -> scheme.targets.test(module) && !exempts(module))
                .map(QuantScheme::encoding)
                .findFirst();
    }

    /** A name exempts any run of a module's dotted parts. */
    private boolean exempts(String module) {
        List<String> parts = List.of(module.split("\\.", -1));
        for (int from = 0; from < parts.size(); from++) {
            for (int to = from + 1; to <= parts.size(); to++) {
                if (exemptNames.contains(String.join(".", parts.subList(from, to)))) {
                    return true;
                }
            }
        }
        return exemptPatterns.stream().anyMatch(pattern -> pattern.test(module));
    }

    private void everywhere(Encoding encoding) {
        schemes.add(new QuantScheme(module -> true, encoding));
    }

    private Encoding transformersFp8() {
        Encoding encoding = fields.has("weight_block_size")
                ? blockFp8("_scale_inv", fields, "weight_block_size")
                : Encoding.fp8("_scale", Encoding.WHOLE, Encoding.WHOLE);
        return is(fields, "activation_scheme", "static") ? encoding.and(INPUT_SCALE) : encoding;
    }

    private Encoding modelOpt() {
        String algorithm = fields.text("quant_algo").orElse("unnamed").toUpperCase(Locale.ROOT);
        return switch (algorithm) {
            case "FP8" -> Encoding.fp8("_scale", Encoding.WHOLE, Encoding.WHOLE).and(INPUT_SCALE);
            case "NVFP4" -> modelOptNvfp4(fields.has("group_size") ? fields.positive("group_size") : 16);
            default -> throw unknown("ModelOpt's algorithm '" + algorithm + "'");
        };
    }

    static Encoding modelOptNvfp4(int group) {
        return Encoding.nvfp4("", group)
                .and(Encoding.StoredArray.scalar("_scale_2", Float.BYTES))
                .and(INPUT_SCALE);
    }

    private void addCompressedGroups() {
        JsonFields groups = fields.child("config_groups");
        for (String name : groups.names()) {
            JsonFields group = groups.child(name);
            JsonNode inputs = group.object().path("input_activations");
            Encoding weights = compressed(group.child("weights"));
            Encoding encoding = inputs.path("dynamic").asText().equals("false") ? weights.and(INPUT_SCALE) : weights;
            for (String target : group.texts("targets")) {
                if (target.equals("Linear")) {
                    everywhere(encoding);
                } else if (target.matches("[A-Z]\\w*")) {
                    throw unknown("the target class '" + target + "'");
                } else {
                    // A name is more specific than a class, and so goes first.
                    schemes.add(0, new QuantScheme(pattern(group, "targets", target), encoding));
                }
            }
        }
    }

    private Encoding compressed(JsonFields weights) {
        String type = weights.text("type").orElse("int").toLowerCase(Locale.ROOT) + weights.positive("num_bits");
        String strategy = weights.text("strategy").orElse("tensor").toLowerCase(Locale.ROOT);
        long group = strategy.endsWith("group") ? weights.positive("group_size") : Encoding.WHOLE;
        boolean packed = !type.equals("int8") || is(fields, "format", "pack-quantized");
        if (is(weights, "symmetric", "false") || is(weights, "actorder", "group") || is(weights, "actorder", "true")) {
            throw unknown("compressed-tensors with zero points or reordered groups");
        }
        return switch (type + " " + strategy) {
            case "float8 tensor" -> Encoding.fp8("_scale", Encoding.WHOLE, Encoding.WHOLE);
            case "float8 channel" -> Encoding.fp8("_scale", 1, Encoding.WHOLE);
            case "float8 block" -> blockFp8("_scale", weights, "block_structure");
            case "float4 tensor_group" ->
                Encoding.nvfp4("_packed", group).and(Encoding.StoredArray.scalar("_global_scale", Float.BYTES));
            case "int4 group", "int4 channel", "int8 group", "int8 channel" ->
                packed
                        ? Encoding.packedIntegers(weights.positive("num_bits"), group)
                        : Encoding.plain("INT8", 1, false).and(new Encoding.StoredArray("_scale", 2, 2, 1, group));
            default -> throw unknown("compressed-tensors in " + type + " by " + strategy);
        };
    }

    private Encoding quark() {
        JsonNode global = fields.object().path("global_quant_config");
        // Rules for single layers may also cover just the KV cache, so each is judged by its weights.
        boolean fp8 = Stream.concat(
                        Stream.of(global),
                        Stream.of("layer_quant_config", "layer_type_quant_config")
                                .flatMap(field -> fields.object().path(field).valueStream()))
                .allMatch(rule -> rule.path("weight").path("dtype").asText().startsWith("fp8"));
        String scheme = global.path("weight").path("qscheme").asText("per_tensor");
        if (!fp8 || !List.of("per_tensor", "per_channel").contains(scheme)) {
            throw unknown("Quark in anything but fp8 by tensor or by channel");
        }
        return Encoding.fp8("_scale", scheme.equals("per_channel") ? 1 : Encoding.WHOLE, Encoding.WHOLE);
    }

    private static Encoding blockFp8(String scales, JsonFields owner, String field) {
        List<Integer> block = owner.counts(field);
        if (block.size() != 2 || block.contains(0)) {
            throw owner.error(field, "must be two lengths, such as [128, 128]");
        }
        return Encoding.fp8(scales, block.get(0), block.get(1));
    }

    private static boolean is(JsonFields owner, String field, String value) {
        return owner.text(field).filter(value::equalsIgnoreCase).isPresent();
    }

    /** Wildcards also cover what is inside a module. A regex is anchored only at its start, as by Python's re.match. */
    private static Predicate<String> pattern(JsonFields owner, String field, String entry) {
        if (!entry.startsWith(REGEX)) {
            return module ->
                    FilenameUtils.wildcardMatch(module, entry) || FilenameUtils.wildcardMatch(module, entry + ".*");
        }
        try {
            Pattern pattern = Pattern.compile(entry.substring(REGEX.length()));
            return module -> pattern.matcher(module).lookingAt();
        } catch (PatternSyntaxException e) {
            throw owner.error(
                    field,
                    "'" + entry + "' is no regular expression (" + e.getDescription()
                            + "); correct it, or set workload.dtype");
        }
    }

    private BadInputException unknown(String what) {
        return Origin.of(fields.source())
                .error(FIELD + ": " + what
                        + " is not a known quantization, so the tensors do not follow from the config;"
                        + " set workload.dtype to use one type for all, or point workload.model at the safetensors files"
                        + " and give workload.sharding");
    }
}
