package io.fabrictwin.exec.run;

import io.fabrictwin.hardware.meeting.Attendant;
import io.fabrictwin.hardware.meeting.Crew;
import io.fabrictwin.hardware.meeting.Launch;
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
    public static int run(Launch launch, Path meeting, String digest, ToIntFunction<Crew> lead) {
        if (!launch.leads()) {
            new Attendant(meeting, launch.index(), digest, new NativeRank()).attend();
            return 0;
        }
        try (Crew crew = Crew.lead(meeting, launch.size(), digest, new NativeRank())) {
            try {
                return lead.applyAsInt(crew);
            } catch (RuntimeException | OutOfMemoryError e) {
                crew.fail(e);
                throw e;
            }
        }
    }
}
