package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.bootstrap.Bootstrap;
import io.fabrictwin.hardware.bootstrap.Launch;
import io.fabrictwin.hardware.bootstrap.RankAgent;
import io.fabrictwin.hardware.bootstrap.RankGroup;
import io.fabrictwin.hardware.bootstrap.RankService;
import java.nio.file.Path;
import java.util.function.ToIntFunction;

/** A command that srun or mpirun started in every process of a job. */
public final class Launched {
    private Launched() {}

    /**
     * The first process leads, and every process serves as a rank.
     *
     * @param folder where the lead publishes its address
     * @return the lead's exit status in the first process, and 0 in the others
     * @throws HostException in every process, if the lead fails
     */
    public static int run(Launch launch, Path folder, String digest, RankService rank, ToIntFunction<RankGroup> lead) {
        Bootstrap bootstrap = Bootstrap.of(launch, folder, System.getenv());
        if (!launch.leads()) {
            new RankAgent(launch.index(), digest, rank).attend(bootstrap);
            return 0;
        }
        try (RankGroup group = RankGroup.lead(bootstrap, launch.size(), digest, rank)) {
            try {
                return lead.applyAsInt(group);
            } catch (RuntimeException | OutOfMemoryError e) {
                group.fail(e);
                throw e;
            }
        }
    }
}
