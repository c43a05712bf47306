package io.fabrictwin.model.plan;

import io.fabrictwin.model.result.Row;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** A table that a workload offers beside the results, such as transfers.csv. Its rows are computed when it is written. */
public record Attachment(String fileName, Supplier<Stream<Row>> rows) {}
