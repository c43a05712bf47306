package io.fabrictwin.hardware.nic;

import io.fabrictwin.hardware.gpu.GpuInfo;
import io.fabrictwin.hardware.method.Repeats;
import io.fabrictwin.hardware.program.Survey;
import io.fabrictwin.hardware.rank.Opened;
import io.fabrictwin.model.config.Types;
import io.fabrictwin.model.policy.Transports;
import io.fabrictwin.model.result.Column;
import io.fabrictwin.model.result.Row;
import java.util.ArrayList;
import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What {@link Provenance} says differently when the lanes were blocks on GPUs. */
record KernelProvenance(Survey survey, RankPlacement placement, SortedMap<Integer, Opened> opened) {
    /** Under the key's name, so that `validate` simulates a proxy or a GPU that posts, with no library around it. */
    private static final Column<String> POSTER = Column.text(Transports.POSTER.name());

    Row cells(Row host) {
        Row row = host.with(POSTER, Types.word(Transports.Poster.KERNELS))
                .with(Provenance.POSTED_BY, survey.postsFromGpu() ? "kernel" : "proxy")
                .with(Provenance.POSTED_FROM, survey.postsFromGpu() ? "gpu" : "host")
                .with(gpuCells());
        if (survey.postsFromGpu()) {
            row = row.with(Provenance.DOORBELL_MODE, "gpu");
        } else if (survey.emulatesGpuDoorbells()) {
            row = row.with(Provenance.DOORBELL_MODE, "emulated");
        }
        return row;
    }

    List<String> notes() {
        List<String> notes = new ArrayList<>();
        if (survey.emulatesGpuDoorbells()) {
            notes.add("This device has no send queue for a GPU, so blocks rang a doorbell in host memory and the proxy"
                    + " posted what it covered. That tests the protocol, and does not time GPU-direct puts.");
        }
        if (gpuCells().get(Repeats.RANKS_PER_GPU) > 1) {
            notes.add("Ranks shared a GPU as processes, which take turns on it, so these times are not a cluster's.");
        }
        return notes;
    }

    private Row gpuCells() {
        SortedMap<Integer, GpuInfo> gpus = new TreeMap<>();
        opened.forEach((rank, devices) -> gpus.put(rank, devices.gpu()));
        return placement.gpuCells(gpus);
    }
}
