package io.fabrictwin.validation.measured;

import io.fabrictwin.model.config.Origin;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.ops.Dtype;
import io.fabrictwin.model.result.Columns;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.workload.moe.Moe;
import io.fabrictwin.model.workload.moe.MoeKeys;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeOp;
import io.fabrictwin.model.workload.moe.MoeKeys.MoeProtocol;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** What DeepEP's and mori's benchmarks print. Where each rank or node prints its own time, a row has their mean. */
final class MoeBenchmarkLog implements LogReader {
    private static final String NUMBER = "(\\d{1,12}(?:\\.\\d{1,9})?)";
    private static final String COUNT = "(\\d{1,7})";

    private static final Pattern CONFIG = Pattern.compile("\\[config] num_tokens=" + COUNT + ", hidden=" + COUNT
            + "(?:, num_topk_groups=" + COUNT + ")?, num_topk=" + COUNT);
    private static final Pattern BEST = Pattern.compile("\\[tuning] Best (dispatch|combine)(?: \\((FP8|BF16)\\))?: .*");
    /** Newer versions print the exchange of counts and then the kernel, as "12 + 1403 us". */
    private static final Pattern BEST_TIME = Pattern.compile("(?:transmit: |t: |\\+ )" + NUMBER + " us");

    private static final Pattern BEST_RATE = Pattern.compile(NUMBER + " GB/s \\(RDMA\\)");
    private static final Pattern LOW_LATENCY = Pattern.compile("Dispatch bandwidth: " + NUMBER + " GB/s, avg_t="
            + NUMBER + " us \\| Combine bandwidth: " + NUMBER + " GB/s, avg_t=" + NUMBER + " us");

    private static final Pattern V2_EXPERTS = Pattern.compile("> Experts: " + COUNT + "/" + COUNT);
    private static final Pattern V2_TOKENS =
            Pattern.compile("> Tokens: " + COUNT + " \\(max: \\d+\\), hidden: " + COUNT);
    private static final Pattern V2_RANK = Pattern.compile("[*@] EP: +\\d+/" + COUNT + " \\| (dispatch|combine): "
            + NUMBER + " GB/s \\(SO\\), \\S+ GB/s \\(SU\\), " + NUMBER + " us.*");

    private static final Pattern MORI_TITLE = Pattern.compile("\\|\\s*(Dispatch|Combine) Performance.*");
    private static final Pattern MORI_AVERAGE =
            Pattern.compile("\\|\\s*Average\\s*\\|\\s*" + NUMBER + "\\s*\\|(?:[^|]*\\|){1,2}\\s*" + NUMBER + "\\s*\\|");

    private record Sample(double micros, double rate, Origin origin) {}

    private final Sink sink;
    private final Map<Row, List<Sample>> samples = new LinkedHashMap<>();
    private Row shape = Row.EMPTY;
    private String moriOp = "";

    MoeBenchmarkLog(Sink sink) {
        this.sink = sink;
    }

    /** Its header would pass for a measured table's. */
    static boolean hasMoriTable(String text) {
        return text.contains("Dispatch Performance") || text.contains("Combine Performance");
    }

    @Override
    public boolean claims(String line) {
        return Stream.of(CONFIG, BEST, V2_EXPERTS, V2_RANK, MORI_TITLE)
                        .anyMatch(form -> form.matcher(line).matches())
                || LOW_LATENCY.matcher(line).find();
    }

    @Override
    public void accept(String line, Origin origin) {
        Matcher found;
        if ((found = CONFIG.matcher(line)).matches()) {
            shape = sizes(found.group(1), found.group(2))
                    .with(Measurement.of(MoeKeys.TOP_K), found.group(4))
                    .with(Measurement.of(MoeKeys.NODE_LIMIT), found.group(3) == null ? "0" : found.group(3));
        } else if ((found = V2_EXPERTS.matcher(line)).matches()) {
            shape = Row.EMPTY
                    .with(Measurement.of(MoeKeys.TOP_K), found.group(1))
                    .with(Measurement.of(MoeKeys.EXPERTS), found.group(2));
        } else if ((found = V2_TOKENS.matcher(line)).matches()) {
            shape = shape.with(sizes(found.group(1), found.group(2)));
        } else if ((found = BEST.matcher(line)).matches()) {
            best(found, line, origin);
        } else if ((found = V2_RANK.matcher(line)).matches()) {
            Row row = kernel("DeepEP", found.group(2), MoeProtocol.PER_NODE)
                    .with(Columns.RANKS, Long.valueOf(found.group(1)));
            add(row, found.group(4), found.group(3), origin);
        } else if ((found = MORI_TITLE.matcher(line)).matches()) {
            moriOp = found.group(1);
        } else if (!moriOp.isEmpty() && (found = MORI_AVERAGE.matcher(line)).matches()) {
            add(kernel("mori", moriOp, MoeProtocol.PER_NODE), found.group(2), found.group(1), origin);
            moriOp = "";
        } else {
            // Ranks print at once, so a line may hold several.
            for (found = LOW_LATENCY.matcher(line); found.find(); ) {
                add(kernel("DeepEP", "dispatch", MoeProtocol.PER_EXPERT), found.group(2), found.group(1), origin);
                add(kernel("DeepEP", "combine", MoeProtocol.PER_EXPERT), found.group(4), found.group(3), origin);
            }
        }
    }

    private void best(Matcher best, String line, Origin origin) {
        Matcher time = BEST_TIME.matcher(line);
        if (!time.find()) {
            sink.warn(
                    origin, "this version of DeepEP prints no time, so the row is left out; give the time in a table");
            return;
        }
        Matcher rate = BEST_RATE.matcher(line);
        Row row = kernel("DeepEP", best.group(1), MoeProtocol.PER_NODE)
                .with(PairRows.cell(MoeKeys.DTYPE, "FP8".equals(best.group(2)) ? Dtype.FP8 : Dtype.BF16));
        add(row, time.group(1), rate.find() ? rate.group(1) : "0", origin);
    }

    private static Row sizes(String tokens, String hidden) {
        return Row.EMPTY.with(Measurement.of(MoeKeys.TOKENS), tokens).with(Measurement.of(MoeKeys.HIDDEN_SIZE), hidden);
    }

    private Row kernel(String library, String op, MoeProtocol protocol) {
        return shape.with(Measurement.KIND, Moe.KIND)
                .with(Measurement.MEASURED_BY, library)
                .with(PairRows.cell(MoeKeys.OP, MoeOp.valueOf(op.toUpperCase(Locale.ROOT))))
                .with(Measurement.of(MoeKeys.PROTOCOL), Types.word(protocol));
    }

    private void add(Row row, String micros, String rate, Origin origin) {
        if (Double.parseDouble(micros) > 0) {
            samples.computeIfAbsent(row, unused -> new ArrayList<>())
                    .add(new Sample(Double.parseDouble(micros), Double.parseDouble(rate), origin));
        }
    }

    @Override
    public void close() {
        samples.forEach((kernel, printed) -> {
            Row row = kernel.with(
                    Columns.TIME_US,
                    printed.stream().mapToDouble(Sample::micros).average().orElseThrow());
            double rate = printed.stream().mapToDouble(Sample::rate).average().orElseThrow();
            sink.add(new Measurement(
                    rate > 0 ? row.with(Moe.RDMA_GB_PER_S, rate) : row,
                    printed.get(0).origin()));
            sink.note(
                    kernel.get(Measurement.MEASURED_BY)
                            + " does not print its whole shape; the study must give the nodes, and whatever else the rows lack");
        });
        samples.clear();
    }
}
