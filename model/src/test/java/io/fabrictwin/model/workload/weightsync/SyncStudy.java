package io.fabrictwin.model.workload.weightsync;

import io.fabrictwin.model.config.Settings;
import io.fabrictwin.model.hardware.Cluster;
import io.fabrictwin.model.llm.ModelDimensions;
import io.fabrictwin.model.llm.ModelFiles;
import io.fabrictwin.model.llm.WeightType;
import io.fabrictwin.model.llm.tensors.Model;
import io.fabrictwin.model.plan.Plan;
import io.fabrictwin.model.result.Row;
import io.fabrictwin.model.study.Point;
import io.fabrictwin.model.study.Study;
import io.fabrictwin.model.workload.weightsync.layouts.Roles;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** A weight-sync study of one point, on 64 nodes of one GPU until told otherwise. */
record SyncStudy(Study study) {
    /** Saves the model's file first. */
    static SyncStudy of(Path model, byte[] contents) {
        try {
            Files.write(model, contents);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return of(model);
    }

    static SyncStudy of(Path model) {
        String yaml = """
                cluster: {profile: ideal, nodes: 64}
                policy: {sync_method: shard-pull}
                workload: {kind: weight-sync, model: %s}
                """;
        return new SyncStudy(Study.parse(yaml.formatted(model.getFileName()), model.resolveSibling("study.yaml")));
    }

    SyncStudy with(String... assignments) {
        return new SyncStudy(study.with(assignments));
    }

    Plan plan() {
        return point().plan();
    }

    Model model() {
        return ModelFiles.read(point().settings()).as(WeightType.CHECKPOINT);
    }

    ModelDimensions dimensions() {
        return ModelFiles.dimensions(point().settings());
    }

    Roles roles() {
        Settings settings = point().settings();
        return Roles.from(settings, Cluster.from(settings), ModelFiles.read(settings));
    }

    /** The rows of transfers.csv. */
    List<Map<String, String>> transfers() {
        return plan().attachments().get(0).rows().get().map(Row::cells).toList();
    }

    /** Who gives which slice of a tensor to whom: "0 [0:2] to 1 [0:2]", the worker numbered from 0. */
    List<String> transfersOf(String tensor) {
        return transfers().stream()
                .filter(row -> row.get("tensor").equals(tensor))
                .map(row -> row.get("source_rank") + " " + row.get("slice") + " to " + row.get("inference_rank") + " "
                        + row.get("destination_slice"))
                .toList();
    }

    private Point point() {
        return study.points().get(0);
    }
}
