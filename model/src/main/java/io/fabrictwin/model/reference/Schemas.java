package io.fabrictwin.model.reference;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import io.fabrictwin.model.Version;
import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.Key;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.config.ValueType;
import io.fabrictwin.model.study.Catalog;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** JSON Schemas of studies and profiles, for editors. A key may be written nested, dotted, or partly each. */
public final class Schemas {
    private static final JsonNodeFactory JSON = JsonNodeFactory.instance;
    private static final String NUMBER = "^\\s*\\+?[0-9.][0-9._]*([eE][+-]?[0-9]+)?\\s*";

    private final Catalog catalog;
    private final boolean profile;
    private final Set<String> keys = new TreeSet<>();
    private final Set<String> sections = new TreeSet<>();
    private final ObjectNode definitions = JSON.objectNode();

    private Schemas(Catalog catalog, boolean profile) {
        this.catalog = catalog;
        this.profile = profile;
        catalog.names().stream()
                .filter(name -> !profile || (name.startsWith("cluster.") && !name.equals(Catalog.PROFILE.name())))
                .forEach(keys::add);
        for (String key : keys) {
            for (int dot = key.indexOf('.'); dot > 0; dot = key.indexOf('.', dot + 1)) {
                sections.add(key.substring(0, dot));
            }
            definitions.set(key, key(key));
        }
        sections.removeAll(keys);
        sections.forEach(section -> definitions.set(section, section(section + ".")));
    }

    public static String study(Catalog catalog) {
        Schemas schemas = new Schemas(catalog, false);
        schemas.definitions.set("overrides", schemas.section(""));
        ObjectNode root = schemas.section("");
        ObjectNode properties = root.withObjectProperty("properties");
        properties.set("arms", mappingOf("overrides", "Rival settings, each a name and the keys that it overrides."));
        properties.set("workloads", mappingOf("workload", "Workloads that run at once, each a name and its keys."));
        ObjectNode sweep = properties
                .putObject("sweep")
                .put("description", "Lists of values by dotted key. Every combination is a point.")
                .put("type", "object");
        ObjectNode swept = sweep.putObject("properties");
        schemas.keys.forEach(key -> swept.putObject(key).set("items", reference(key)));
        return schemas.document("fabric-twin study", root);
    }

    public static String profile(Catalog catalog) {
        Schemas schemas = new Schemas(catalog, true);
        ObjectNode root = schemas.section("");
        ObjectNode properties = root.withObjectProperty("properties");
        properties.setAll(schemas.section("cluster.").withObjectProperty("properties"));
        properties.putObject("name").put("type", "string");
        properties.putObject("description").put("type", "string");
        properties
                .putObject("extends")
                .put("description", "A built-in profile's name, or a file beside this one.")
                .put("type", "string");
        properties
                .putObject("calibration")
                .put("description", "Written by calibrate: the sources and the uncertainty of a fit.")
                .put("type", "array");
        return schemas.document("fabric-twin profile", root);
    }

    private String document(String title, ObjectNode root) {
        Stream.of("format_version", "version", "format")
                .forEach(name ->
                        root.withObjectProperty("properties").putObject(name).put("const", Version.FORMAT));
        ObjectNode document = JSON.objectNode()
                .put("$schema", "https://json-schema.org/draft/2020-12/schema")
                .put("title", title);
        document.setAll(root);
        return document.set("$defs", definitions).toPrettyString() + "\n";
    }

    private ObjectNode section(String prefix) {
        ObjectNode section = JSON.objectNode();
        section.putArray("type").add("object").add("null");
        ObjectNode properties = section.putObject("properties");
        Stream.concat(sections.stream(), keys.stream())
                .filter(name -> name.startsWith(prefix))
                .forEach(name -> properties.set(name.substring(prefix.length()), reference(name)));
        if (prefix.isEmpty() && !profile) {
            section.putObject("patternProperties").put("^(env|workloads)\\.", true);
        }
        keys.stream()
                .filter(name -> name.startsWith(prefix)
                        && catalog.declarations(name).stream()
                                .anyMatch(key -> key.type().shape() == ValueType.Shape.MAPPING))
                .forEach(name -> section.withObjectProperty("patternProperties")
                        .put("^" + name.substring(prefix.length()).replace(".", "\\.") + "\\.", true));
        return section.put("additionalProperties", prefix.equals("env."));
    }

    private ObjectNode key(String name) {
        List<Key<?>> declared = catalog.declarations(name);
        ObjectNode schema = JSON.objectNode()
                .put("description", declared.stream().map(Key::doc).distinct().collect(Collectors.joining(" Or: ")));
        ArrayNode forms = JSON.arrayNode();
        declared.stream().map(Schemas::value).distinct().forEach(forms::add);
        if (profile) {
            ObjectNode sourced = JSON.objectNode()
                    .put("type", "object")
                    .put("minProperties", 2)
                    .put("maxProperties", 2);
            sourced.putArray("required").add("value");
            sourced.putObject("properties").putObject("value").set("anyOf", forms.deepCopy());
            ArrayNode names =
                    sourced.putObject("propertyNames").putArray("enum").add("value");
            Stream.of(Basis.values()).map(Types::word).forEach(names::add);
            forms.add(sourced);
        }
        return forms.size() == 1 ? schema.setAll((ObjectNode) forms.get(0)) : schema.set("anyOf", forms);
    }

    private static ObjectNode value(Key<?> key) {
        ObjectNode schema = JSON.objectNode();
        // The libraries take their variables in many spellings.
        if (key.name().startsWith("env.")) {
            key.type().choices().forEach(schema.withArrayProperty("examples")::add);
            return typed(schema, "string", "integer", "boolean");
        }
        ValueType.Bounds bounds = key.type().bounds();
        if (bounds != null) {
            schema.put("minimum", bounds.least()).put("maximum", bounds.most());
        }
        return switch (key.type().shape()) {
            case TEXT, PATH -> typed(schema, "string", "number", "boolean");
            case CHOICE ->
                schema.set(
                        "enum",
                        JSON.arrayNode()
                                .addAll(key.type().choices().stream()
                                        .map(JSON::textNode)
                                        .toList()));
            case FLAG -> schema.put("type", "boolean");
            case INTEGER -> schema.put("type", "integer");
            case NUMBER -> typed(schema, "number", "string").put("pattern", NUMBER + "%?$");
            case SIZE ->
                typed(schema, "number", "string")
                        .put("minimum", 0)
                        .put("pattern", NUMBER + "([kKmMgGtTpP][iI]?)?[bB]?$");
            case RATE -> schema.put("type", "string").put("pattern", NUMBER + "\\w+(/s|ps)$|^unlimited$");
            case TIME ->
                typed(schema, "integer", "string").put("maximum", 0).put("pattern", NUMBER + "([pnuµμm]?s|min)$");
            case LIST -> schema.put("type", "array");
            case MAPPING -> typed(schema, "object", "null");
        };
    }

    private static ObjectNode typed(ObjectNode schema, String... types) {
        Stream.of(types).forEach(schema.putArray("type")::add);
        return schema;
    }

    private static ObjectNode reference(String name) {
        return JSON.objectNode().put("$ref", "#/$defs/" + name);
    }

    private static ObjectNode mappingOf(String definition, String description) {
        return JSON.objectNode()
                .put("description", description)
                .put("type", "object")
                .set("additionalProperties", reference(definition));
    }
}
