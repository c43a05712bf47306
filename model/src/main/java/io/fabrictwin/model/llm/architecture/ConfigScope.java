package io.fabrictwin.model.llm.architecture;

import com.fasterxml.jackson.databind.JsonNode;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.Origin;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the names in a formula mean: first the arguments of the modules that are being used, then the description's
 * {@code let}, and then the fields of the config. Inside its own definition, a name is the config's field.
 *
 * @param defining the names of {@code let} that are being worked out
 */
record ConfigScope(JsonFields config, Map<String, Formula> lets, Map<String, Formula> arguments, Set<String> defining) {
    private static final int MAX_DEPTH = 24;

    /** A field's name within the object that has it, or should. */
    private record ConfigField(JsonFields owner, String name) {}

    ConfigScope(JsonFields config, Map<String, Formula> lets) {
        this(config, lets, Map.of(), Set.of());
    }

    /** Arguments are worked out in this scope, and only if they are used. */
    ConfigScope with(Map<String, Formula> more) {
        Map<String, Formula> all = new HashMap<>(arguments);
        more.forEach((name, formula) ->
                all.put(name, new Formula(unused -> formula.value(this), unused -> formula.holds(this))));
        return new ConfigScope(config, lets, all, defining);
    }

    ConfigScope inLayer(long layer) {
        return with(Map.of("layer", Formula.ofNumber(unused -> layer)));
    }

    long number(String name) {
        Formula formula = definition(name);
        if (formula != null) {
            return formula.value(within(name));
        }
        ConfigField field = field(name);
        return field.owner.count(field.name);
    }

    boolean flag(String name) {
        Formula formula = definition(name);
        if (formula != null) {
            return formula.holds(within(name));
        }
        ConfigField field = field(name);
        return field.owner.flag(field.name);
    }

    boolean has(String name) {
        ConfigField field = field(name);
        return field.owner.has(field.name);
    }

    boolean isNull(String name) {
        ConfigField field = field(name);
        return field.owner.object().path(field.name).isNull();
    }

    boolean lists(String name, long number) {
        ConfigField field = field(name);
        return field.owner.counts(field.name).stream().anyMatch(item -> item == number);
    }

    /** Of a list or a string; 0 if it is absent. */
    long length(String name) {
        ConfigField field = field(name);
        JsonNode value = field.owner.object().path(field.name);
        return value.isTextual() ? value.asText().length() : value.size();
    }

    String element(String name, long index) {
        if (index < 0 || index >= length(name)) {
            throw error(name, "it has no entry " + index + "; give one for each layer");
        }
        ConfigField field = field(name);
        JsonNode value = field.owner.object().path(field.name);
        return value.isTextual()
                ? String.valueOf(value.asText().charAt((int) index))
                : value.path((int) index).asText();
    }

    BadInputException error(String name, String problem) {
        ConfigField field = field(name);
        return field.owner.error(field.name, problem);
    }

    BadInputException error(String problem) {
        return Origin.of(config.source()).error(problem);
    }

    private @Nullable Formula definition(String name) {
        Formula argument = arguments.get(name);
        return argument != null || defining.contains(name) ? argument : lets.get(name);
    }

    private ConfigScope within(String name) {
        if (defining.size() >= MAX_DEPTH) {
            throw error(
                    name + " is defined through more than " + MAX_DEPTH + " other names; simplify the architecture");
        }
        Set<String> deeper = new HashSet<>(defining);
        deeper.add(name);
        return new ConfigScope(config, lets, arguments, deeper);
    }

    private ConfigField field(String name) {
        int dot = name.indexOf('.');
        if (dot < 0) {
            return new ConfigField(config.textOwner(name), name);
        }
        String parent = name.substring(0, dot);
        JsonFields owner = config.has(parent) ? config.child(parent) : config.empty();
        return new ConfigField(owner, name.substring(dot + 1));
    }
}
