package io.fabrictwin.model.workload.trace;

import com.fasterxml.jackson.core.JacksonException;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.google.protobuf.InvalidProtocolBufferException;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.config.HeapGuard;
import io.fabrictwin.model.engine.WorkMeter;
import io.fabrictwin.model.llm.architecture.JsonFields;
import io.fabrictwin.model.workload.trace.RankTrace.TraceTask;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The traces of one job: every rank's, or one that stands for them all.
 *
 * @param ranks in the order of their ranks
 * @param starts when each one's time 0 was, in picoseconds after the earliest
 */
public record Recording(List<RankTrace> ranks, List<Long> starts, List<String> remarks) {
    private static final Pattern KINETO = Pattern.compile(".*\\.json(\\.gz)?");
    private static final Pattern CHAKRA = Pattern.compile(".*?(\\d{0,7})\\.et(\\.gz)?");

    private record Stamp(Path file, long bytes, FileTime changed) {}

    private record Remembered(List<Stamp> files, int ranks, Recording recording) {}

    /** Every point of a sweep compiles the same files. */
    private static @Nullable Remembered last;

    /** Whether it is a folder of traces, or a file that can only be one. */
    public static boolean holdsTraces(Path path) {
        return Files.isDirectory(path)
                ? !list(path).isEmpty()
                : name(path).endsWith(".json.gz") || name(path).endsWith(".trace.json");
    }

    private static boolean isTrace(Path file) {
        return KINETO.matcher(name(file)).matches()
                || CHAKRA.matcher(name(file)).matches();
    }

    private static String name(Path file) {
        return String.valueOf(file.getFileName()).toLowerCase(Locale.ROOT);
    }

    /** @param clusterRanks the size of the job, where the files do not say */
    public static synchronized Recording read(Path path, int clusterRanks) {
        List<Stamp> files = list(path);
        boolean chakra = files.stream()
                .allMatch(stamp -> CHAKRA.matcher(name(stamp.file)).matches());
        int ranks = !chakra ? 0 : files.size() > 1 ? files.size() : clusterRanks;
        Remembered known = last;
        if (known == null || !known.files.equals(files) || known.ranks != ranks) {
            List<Path> chosen = files.stream()
                    .map(Stamp::file)
                    .filter(file -> chakra || !CHAKRA.matcher(name(file)).matches())
                    .toList();
            List<RankTrace> traces = HeapGuard.reading(path, () -> IntStream.range(0, chosen.size())
                    .mapToObj(i -> WorkMeter.part(i, chosen.size(), () -> one(chosen.get(i), ranks, files.size() == 1)))
                    .flatMap(Optional::stream)
                    .sorted(Comparator.comparingInt(RankTrace::rank))
                    .toList());
            known = new Remembered(files, ranks, of(path, traces));
            last = known;
        }
        return known.recording;
    }

    private static List<Stamp> list(Path path) {
        try (Stream<Path> named =
                Files.isDirectory(path) ? Files.list(path).filter(Recording::isTrace) : Stream.of(path)) {
            List<Stamp> files = new ArrayList<>();
            for (Path file : named.sorted().toList()) {
                files.add(new Stamp(file, Files.size(file), Files.getLastModifiedTime(file)));
            }
            return files;
        } catch (NoSuchFileException e) {
            throw new BadInputException(path + ": no such file or folder; check the path", e);
        } catch (IOException e) {
            throw new BadInputException(path + ": cannot be read (" + e.getMessage() + "); check the path", e);
        }
    }

    /** Empty for JSON of another kind, such as the host's execution trace that often lies beside a profiler's. */
    private static Optional<RankTrace> one(Path file, int chakraRanks, boolean alone) {
        if (!isTrace(file)) {
            throw notATrace(file);
        }
        try (InputStream stored = Files.newInputStream(file);
                TraceStream in = TraceStream.of(file, stored, name(file).endsWith(".gz"))) {
            Matcher chakra = CHAKRA.matcher(name(file));
            if (chakra.matches()) {
                int number = chakra.group(1).isEmpty() ? 0 : Integer.parseInt(chakra.group(1));
                // A lone file's number may be no rank, as in resnet50.et.
                int rank = alone && number >= chakraRanks ? 0 : number;
                return Optional.of(ChakraReader.read(in, file, rank, chakraRanks));
            }
            return Optional.of(KinetoEvents.read(in, file))
                    .filter(events -> events.isKineto)
                    .map(KinetoGraph::of);
        } catch (StreamConstraintsException e) {
            throw new BadInputException(file + ": " + JsonFields.pastLimit(e) + "; export the trace again", e);
        } catch (JacksonException e) {
            int line = e.getLocation() == null ? 0 : e.getLocation().getLineNr();
            throw new BadInputException(
                    file + ":" + line + ": the JSON is damaged or cut short; export the trace again", e);
        } catch (InvalidProtocolBufferException e) {
            throw new BadInputException(file + ": this is no whole Chakra trace; convert it again", e);
        } catch (IOException e) {
            throw new BadInputException(file + ": cannot be read (" + e.getMessage() + "); copy or export it again", e);
        }
    }

    private static BadInputException notATrace(Path path) {
        return new BadInputException(path + ": no trace is here that has kernels and their times. Give what"
                + " torch.profiler's export_chrome_trace wrote (.json or .json.gz), or Chakra's .et files");
    }

    private static Recording of(Path path, List<RankTrace> traces) {
        if (traces.isEmpty()) {
            throw notATrace(path);
        }
        RankTrace first = traces.get(0);
        for (int i = 1; i < traces.size(); i++) {
            RankTrace trace = traces.get(i);
            if (trace.rank() == traces.get(i - 1).rank() || trace.world() != first.world()) {
                throw new BadInputException(path + ": " + name(traces.get(i - 1).file()) + " and " + name(trace.file())
                        + " are not two ranks of one job; name one file, or keep one recording in the folder");
            }
        }
        List<String> remarks = new ArrayList<>();
        if (traces.size() < first.world() || traces.get(traces.size() - 1).rank() >= Math.max(1, first.world())) {
            remarks.add(
                    "Rank " + first.rank() + " stands for all " + first.world() + " ranks. One rank's trace cannot tell"
                            + " waiting for peers from transfer, so the replay has no such waiting and may be quicker than the recording.");
            return new Recording(List.of(first), List.of(0L), remarks);
        }
        if (traces.stream().anyMatch(trace -> trace.steps() != first.steps())) {
            throw new BadInputException(
                    path + ": the ranks' traces have different numbers of steps; record the same steps on all");
        }
        return new Recording(traces, starts(traces), remarks);
    }

    /** Hosts' clocks differ, but the ranks of a collective end together. Without one over all ranks, the clocks are trusted. */
    private static List<Long> starts(List<RankTrace> traces) {
        List<OptionalLong> ends = traces.stream().map(Recording::firstCommonEnd).toList();
        boolean aligned = ends.stream().allMatch(OptionalLong::isPresent);
        long[] starts = IntStream.range(0, traces.size())
                .mapToLong(i -> aligned
                        ? -ends.get(i).getAsLong()
                        : Math.round((traces.get(i).origin() - traces.get(0).origin()) * 1e6))
                .toArray();
        long earliest = Arrays.stream(starts).min().orElseThrow();
        return Arrays.stream(starts).mapToObj(start -> start - earliest).toList();
    }

    private static OptionalLong firstCommonEnd(RankTrace trace) {
        return trace.tasks().stream()
                .filter(task -> task.calls().stream()
                        .anyMatch(call -> !call.isSendOrReceive()
                                && !call.op().isRooted()
                                && trace.group(call.group(), trace.world())
                                                .ranks()
                                                .size()
                                        == trace.world()))
                .mapToLong(TraceTask::end)
                .findFirst();
    }

    /** The ranks of the recorded job. */
    public int world() {
        return Math.max(1, ranks.get(0).world());
    }

    public boolean hasEveryRank() {
        return ranks.size() == world();
    }

    int steps() {
        return ranks.get(0).steps();
    }

    /** The mean interval between the ends of its steps, or the length of its only step. Empty if it has no times. */
    OptionalLong stepTime() {
        if (ranks.get(0).stepEnds().isEmpty()) {
            return OptionalLong.empty();
        }
        return OptionalLong.of(steps() == 1 ? endOf(0) : (endOf(steps() - 1) - endOf(0)) / (steps() - 1));
    }

    private long endOf(int step) {
        return IntStream.range(0, ranks.size())
                .mapToLong(i -> starts.get(i) + ranks.get(i).stepEnds().get(step))
                .max()
                .orElseThrow();
    }
}
