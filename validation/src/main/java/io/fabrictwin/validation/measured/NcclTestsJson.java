package io.fabrictwin.validation.measured;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.json.JsonMapper;
import io.fabrictwin.model.Limits;
import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.llm.architecture.JsonFields;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.units.Numbers;
import java.util.List;
import java.util.Optional;
import java.util.OptionalDouble;
import java.util.OptionalInt;
import java.util.stream.Stream;

/** The file that nccl-tests writes with {@code -J}: one JSON object for a run. */
final class NcclTestsJson {
    private static final ObjectMapper JSON = JsonMapper.builder()
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS)
            .build();

    private NcclTestsJson() {}

    /** Returns false if the text is no such file. */
    static boolean read(String text, Sink sink) {
        // A tool such as jq may have sorted the keys.
        if (!text.stripLeading().startsWith("{") || !text.contains("\"start_time\"")) {
            return false;
        }
        JsonNode run = parse(text, sink);
        NcclSweep sweep = new NcclSweep();
        for (JsonNode variable : run.path("env")) {
            String[] parts = variable.asText().split("=", 2);
            if (parts.length == 2) {
                sweep.library.setVariable(parts[0], parts[1]);
            }
        }
        if (run.path("nccl_version").asInt() > 0) {
            sweep.library.setVersion(
                    LoggedVersion.ofCode(run.path("nccl_version").asInt()));
        }
        placeRanks(run.path("config"), sweep, sink);
        for (JsonNode result : run.path("results")) {
            sweep.op = CollectiveRows.op(result.path("experiment_name").asText(sweep.op));
            row(result, sink.at(0))
                    .ifPresentOrElse(
                            sweep.rows::add,
                            () -> sink.warn(
                                    sink.at(0),
                                    "the result for " + result.path("size").asText("no")
                                            + " bytes has no time on the GPU, so it is left out"));
        }
        sweep.hasFooter = run.has("out_of_bounds");
        sweep.failed = run.path("out_of_bounds").path("count").asLong() > 0;
        if (!sweep.rows.isEmpty()) {
            sweep.handOver(sink);
        }
        return true;
    }

    private static JsonNode parse(String text, Sink sink) {
        try {
            return JSON.readTree(text);
        } catch (StreamConstraintsException e) {
            throw sink.at(0).error(JsonFields.pastLimit(e) + "; give what the run printed instead");
        } catch (JacksonException e) {
            throw sink.at(e.getLocation() == null ? 0 : e.getLocation().getLineNr())
                    .error(
                            "this report of nccl-tests is cut short or damaged, or more follows it; give what the run printed instead");
        }
    }

    /** The file lists one device for each process, which may drive several. */
    private static void placeRanks(JsonNode config, NcclSweep sweep, Sink sink) {
        sweep.gpusPerThread = config.path("ngpus").asInt(1);
        long perProcess = (long) sweep.gpusPerThread * config.path("nthreads").asInt(1);
        if (perProcess * config.path("devices").size() > Limits.RANKS) {
            throw sink.at(0)
                    .error("the run is past the limit of " + Numbers.grouped(Limits.RANKS)
                            + " ranks; check its ngpus and nthreads");
        }
        for (JsonNode device : config.path("devices")) {
            for (int gpu = 0; gpu < perProcess; gpu++) {
                sweep.place(
                        sweep.ranksListed(),
                        device.path("group").asInt(),
                        device.path("hostname").asText());
            }
        }
    }

    private static Optional<NcclRow> row(JsonNode result, Origin origin) {
        JsonNode inPlace = result.path("in_place");
        JsonNode first = result.path("out_of_place").isObject() ? result.path("out_of_place") : inPlace;
        List<String> figures = Stream.of("time", "alg_bw", "bus_bw")
                .map(name -> first.path(name).asText())
                .toList();
        if (!figures.stream().allMatch(Printed::isNumber)
                || first.path("time").asDouble() == 0
                || result.path("size").asLong(-1) < 0) {
            return Optional.empty();
        }
        return Optional.of(new NcclRow(
                result.path("size").asLong(),
                result.path("count").asLong(),
                result.path("type").asText(),
                result.path("redop").asText(),
                OptionalInt.of(result.path("root").asInt(-1)),
                Printed.of(figures.get(0)),
                Printed.of(figures.get(1)),
                Printed.of(figures.get(2)),
                Printed.isNumber(inPlace.path("time").asText())
                        ? OptionalDouble.of(inPlace.path("time").asDouble())
                        : OptionalDouble.empty(),
                first.path("nwrong").asDouble() > 0 || inPlace.path("nwrong").asDouble() > 0,
                inPlace.path("nwrong").isNull() && first.path("nwrong").isNumber(),
                Row.EMPTY,
                origin));
    }
}
