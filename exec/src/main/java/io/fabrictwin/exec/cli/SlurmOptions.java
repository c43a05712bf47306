package io.fabrictwin.exec.cli;

import io.fabrictwin.exec.sweep.JobArray;
import io.fabrictwin.exec.sweep.Journal;
import io.fabrictwin.model.BadInputException;
import io.fabrictwin.model.HostException;
import io.fabrictwin.model.study.Point;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import picocli.CommandLine.Option;

/** Spreads a sweep over a Slurm job array. Each task journals its points, and the submitter then resumes from those. */
public final class SlurmOptions {
    private static final int MOST_SHARDS = 1000;

    @Option(names = "--slurm", description = "Submit the sweep as a Slurm job array, wait, and merge its shards.")
    boolean slurm;

    @Option(
            names = "--shards",
            paramLabel = "N",
            description = "Tasks in that array. Default: 8, or one for each point if fewer.")
    int shards = 8;

    @Option(
            names = "--sbatch",
            paramLabel = "OPTION",
            description = "Passed to sbatch, as in --sbatch=--partition=cpu. Repeatable.")
    List<String> sbatch = new ArrayList<>();

    @Option(names = "--shard", hidden = true)
    int shard = -1;

    boolean isShard() {
        return shard >= 0;
    }

    List<Point> shardOf(List<Point> points) {
        int tasks = tasks(points);
        return IntStream.range(0, points.size())
                .filter(i -> i % tasks == shard)
                .mapToObj(points::get)
                .toList();
    }

    private int tasks(List<Point> points) {
        if (shards < 1 || shards > MOST_SHARDS) {
            throw new BadInputException("--shards " + shards + ": give a number from 1 to " + MOST_SHARDS);
        }
        return Math.min(shards, points.size());
    }

    /** With {@code --slurm}, returns once the journal holds every point. */
    void runElsewhere(List<Point> points, Journal journal, Path folder, Console console) {
        if (!slurm || journal.finished(points).size() == points.size()) {
            return;
        }
        JobArray array = new JobArray(folder, console.arguments(), tasks(points), sbatch);
        console.log(
                "Submitting " + points.size() + " points as " + tasks(points) + " Slurm tasks, and waiting for them");
        String said = array.submitAndWait();
        int missing = points.size() - journal.finished(points).size();
        if (missing > 0) {
            throw new HostException("Slurm left " + missing + " of " + points.size() + " points unfinished (" + said
                    + "); see the logs in " + array.logs() + ", and run the command again to resume");
        }
    }
}
