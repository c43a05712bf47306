package io.fabrictwin.benchmark;

import io.fabrictwin.exec.output.Shell;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.units.Size;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Times whole processes. Those that are to be compared take turns, so that a change in the host's load hits them alike. */
final class Stopwatch {
    /** No turn begins once a command has run this long. */
    private static final double ENOUGH_SECONDS = 60;

    private static final long POLL_MILLIS = 20;
    private static final double TICKS_A_SECOND = 100;

    /** In /proc/self/stat, counted from the field after the command's name: the children's user and system time. */
    private static final int CHILDREN_TICKS = 13;

    private static final Pattern PEAK = Pattern.compile("VmHWM:\\s*(\\d+) kB");

    private final Path folder;
    private final int repeats;

    Stopwatch(Path folder, int repeats) {
        this.folder = folder;
        this.repeats = repeats;
    }

    /** The median run of each command. */
    List<ProcessCost> compare(List<List<String>> commands) throws IOException, InterruptedException {
        List<List<ProcessCost>> runs = commands.stream()
                .<List<ProcessCost>>map(command -> new ArrayList<>())
                .toList();
        for (int repeat = 0; repeat < repeats && runs.stream().noneMatch(Stopwatch::isEnough); repeat++) {
            for (int i = 0; i < commands.size(); i++) {
                runs.get(i).add(time(commands.get(i)));
            }
        }
        return runs.stream()
                .map(own -> own.stream()
                        .sorted(Comparator.comparingDouble(ProcessCost::seconds))
                        .toList()
                        .get(own.size() / 2))
                .toList();
    }

    private static boolean isEnough(List<ProcessCost> runs) {
        return runs.stream().mapToDouble(ProcessCost::seconds).sum() >= ENOUGH_SECONDS;
    }

    /** What the command printed when it last ran. */
    String output(List<String> command) throws IOException {
        return Files.readString(log(command));
    }

    private Path log(List<String> command) {
        return folder.resolve(Integer.toHexString(command.hashCode()) + ".log");
    }

    ProcessCost time(List<String> command) throws IOException, InterruptedException {
        double cpuBefore = childrenCpu();
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(log(command).toFile())
                .start();
        long peak = 0;
        try {
            do {
                Matcher found = PEAK.matcher(proc(process.pid() + "/status"));
                peak = found.find() ? Long.parseLong(found.group(1)) * Size.KIB : peak;
            } while (!process.waitFor(POLL_MILLIS, TimeUnit.MILLISECONDS));
        } finally {
            process.destroyForcibly();
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new HostException(Shell.join(command) + " ended with status " + process.exitValue() + ": "
                    + output(command).lines().limit(5).collect(Collectors.joining(" / ")));
        }
        return new ProcessCost(seconds, childrenCpu() - cpuBefore, peak);
    }

    private static double childrenCpu() {
        String stat = proc("self/stat");
        return Arrays.stream(stat.substring(stat.lastIndexOf(')') + 1).strip().split(" "))
                        .skip(CHILDREN_TICKS)
                        .limit(2)
                        .mapToLong(Long::parseLong)
                        .sum()
                / TICKS_A_SECOND;
    }

    /** Empty once the process has gone. */
    private static String proc(String file) {
        try {
            return Files.readString(Path.of("/proc", file));
        } catch (IOException e) {
            return "";
        }
    }
}
