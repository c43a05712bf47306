package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.Launch;
import io.fabrictwin.hardware.bootstrap.RankAgent;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.rank.NativeRank;
import java.nio.file.Path;
import java.util.function.ToIntFunction;

/** A command that srun or mpirun started in every process of a job. */
public final class Launched {
    private Launched() {}

    /**
     * The first process leads, and every process serves as a rank.
     *
     * @return the lead's exit status in the first process, and 0 in the others
     * @throws HostException in every process, if the lead fails
     */
    public static int run(Launch launch, Path meeting, String digest, ToIntFunction<RankGroup> lead) {
        if (!launch.leads()) {
            new RankAgent(meeting, launch.index(), digest, new NativeRank()).attend();
            return 0;
        }
        try (RankGroup group = RankGroup.lead(meeting, launch.size(), digest, new NativeRank())) {
            try {
                return lead.applyAsInt(group);
            } catch (RuntimeException | OutOfMemoryError e) {
                group.fail(e);
                throw e;
            }
        }
    }
}
