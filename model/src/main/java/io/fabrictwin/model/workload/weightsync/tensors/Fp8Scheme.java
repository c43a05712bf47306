package io.fabrictwin.model.workload.weightsync.tensors;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.model.config.Origin;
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

/**
 * Which linear layers a config's {@code quantization_config} stores as fp8.
 *
 * @param everyLinear whether it also covers the output head and the routers, unless they are exempt
 * @param exemptNames each names any run of a module's dotted parts
 */
record Fp8Scheme(boolean everyLinear, Set<String> exemptNames, List<Predicate<String>> exemptPatterns) {
    static final String FIELD = "quantization_config";

    private static final List<String> EXEMPTIONS =
            List.of("modules_to_not_convert", "ignored_layers", "ignore", "exclude");
    private static final String REGEX = "re:";

    static Fp8Scheme of(JsonFields quantization) {
        String method = quantization.text("quant_method").orElse("unnamed").toLowerCase(Locale.ROOT);
        boolean transformers = method.equals("fp8") || method.equals("fbgemm_fp8");
        if (!transformers
                && !(method.equals("compressed-tensors") && compressesAll(quantization))
                && !(method.equals("quark") && quarksAll(quantization))) {
            throw Origin.of(quantization.source())
                    .error(FIELD + ": this use of the method '" + method
                            + "' is not plain fp8, so its tensors do not follow from the config; set workload.dtype to sync them all in one type, or point"
                            + " workload.model at the safetensors files and give workload.sharding");
        }
        Set<String> names = new HashSet<>();
        List<Predicate<String>> patterns = new ArrayList<>();
        for (String field : EXEMPTIONS) {
            for (String entry : quantization.texts(field)) {
                if (entry.startsWith(REGEX)) {
                    patterns.add(regex(quantization, field, entry.substring(REGEX.length())));
                } else if (entry.contains("*")) {
                    patterns.add(module -> FilenameUtils.wildcardMatch(module, entry));
                } else {
                    names.add(entry);
                }
            }
        }
        return new Fp8Scheme(!transformers, names, patterns);
    }

    private static boolean compressesAll(JsonFields quantization) {
        if (!quantization.has("config_groups")) {
            return false;
        }
        JsonFields groups = quantization.child("config_groups");
        return !groups.names().isEmpty()
                && groups.names().stream()
                        .map(groups::child)
                        .allMatch(group -> group.texts("targets").equals(List.of("Linear"))
                                && group.has("weights")
                                && group.child("weights").text("type").equals(Optional.of("float"))
                                && group.child("weights").text("num_bits").equals(Optional.of("8")));
    }

    private static boolean quarksAll(JsonFields quantization) {
        // Rules for single layers may also cover just the KV cache, so each is judged by its weights.
        Stream<JsonNode> rules = Stream.concat(
                Stream.of(quantization.object().path("global_quant_config")),
                Stream.of("layer_quant_config", "layer_type_quant_config")
                        .flatMap(field -> quantization.object().path(field).valueStream()));
        return rules.allMatch(rule -> rule.path("weight").path("dtype").asText().startsWith("fp8"));
    }

    /** As Python's {@code re.match}, which anchors only the start. */
    private static Predicate<String> regex(JsonFields quantization, String field, String expression) {
        try {
            Pattern pattern = Pattern.compile(expression);
            return module -> pattern.matcher(module).lookingAt();
        } catch (PatternSyntaxException e) {
            throw quantization.error(
                    field,
                    "'" + expression + "' is no regular expression (" + e.getDescription()
                            + "); correct it, or set workload.dtype");
        }
    }

    boolean exempts(String module) {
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
}
