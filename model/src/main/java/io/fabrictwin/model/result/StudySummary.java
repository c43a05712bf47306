package io.fabrictwin.model.result;

import io.fabrictwin.model.config.Basis;
import io.fabrictwin.model.config.ValueType;
import java.util.List;

/**
 * The resolved study, as run.json and the report show it.
 *
 * @param question the comment at the top of the study's file
 * @param parameters every value that the first point used or was given, defaults too
 * @param arms with what each overrides
 */
public record StudySummary(String name, String question, List<Parameter> parameters, List<Arm> arms, List<Axis> sweep) {
    /** {@code source} is the datasheet, fit or reason behind a profile's value, or "default" for a key's own. */
    public record Parameter(String key, String value, Basis basis, String source) {}

    public record Arm(String name, List<Parameter> overrides) {}

    /** {@code shape} tells the unit of the key's column; {@code values} are as the user wrote them. */
    public record Axis(String key, ValueType.Shape shape, List<String> values) {}
}
