package io.fabrictwin.hardware.bootstrap;

import io.fabrictwin.model.HostException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Collectors;

/**
 * This process's place among those that srun or mpirun started.
 *
 * @param job the same for all of them, and safe in a file's name
 * @param oneHost whether the launcher says that all are on this host
 */
public record Launch(int index, int size, String job, boolean oneHost) {
    /** mpirun comes first, since inside an allocation its ranks also inherit Slurm's variables. */
    private static final List<LauncherVariables> LAUNCHERS = List.of(
            new LauncherVariables(
                    "OMPI_COMM_WORLD_RANK",
                    "OMPI_COMM_WORLD_SIZE",
                    "OMPI_COMM_WORLD_LOCAL_SIZE",
                    List.of("PMIX_NAMESPACE", "OMPI_MCA_ess_base_jobid")),
            new LauncherVariables("PMI_RANK", "PMI_SIZE", "MPI_LOCALNRANKS", List.of("SLURM_JOB_ID", "SLURM_STEP_ID")),
            // A batch script has SLURM_PROCID too, but only a step has this size.
            new LauncherVariables(
                    "SLURM_PROCID",
                    "SLURM_STEP_NUM_TASKS",
                    "SLURM_STEP_TASKS_PER_NODE",
                    List.of("SLURM_JOB_ID", "SLURM_STEP_ID")));

    /** @param sizeOnHost equals the size only if all ranks are on one host */
    private record LauncherVariables(String index, String size, String sizeOnHost, List<String> job) {}

    /** Empty for a process that is alone. */
    public static Optional<Launch> of(Map<String, String> environment) {
        return LAUNCHERS.stream()
                .filter(launcher ->
                        environment.containsKey(launcher.index()) && environment.containsKey(launcher.size()))
                .findFirst()
                .map(launcher -> new Launch(
                        number(environment, launcher.index()),
                        number(environment, launcher.size()),
                        launcher.job().stream()
                                .map(name -> environment.getOrDefault(name, "").replaceAll("\\W", ""))
                                .collect(Collectors.joining("-")),
                        Objects.equals(environment.get(launcher.size()), environment.get(launcher.sizeOnHost()))))
                .filter(launch -> launch.size() > 1);
    }

    private static int number(Map<String, String> environment, String name) {
        String text = environment.getOrDefault(name, "");
        if (!text.matches("\\d{1,9}")) {
            throw new HostException(
                    name + " is '" + text + "', which is not a number; unset it, or let the launcher set it");
        }
        return Integer.parseInt(text);
    }

    public boolean leads() {
        return index == 0;
    }
}
