package io.fabrictwin.validation.diagnosis;

/**
 * One thing that may have gone wrong.
 *
 * @param name as diagnosis.csv has it
 * @param setting the {@code KEY=VALUE} that makes it happen in the twin
 */
public record FaultSetting(String name, String setting) {}
