#!/bin/bash
# Measures the installed NCCL or RCCL on two nodes, compares the twin with it, and fits a profile to this cluster.
# Submit it from the twin's folder, on a shared file system. Further arguments go to every command, as in
#   TRANSPORT=rccl sbatch --partition=YOURS examples/slurm/library.sbatch --set cluster.profile=mi355x-pollara
# If the job is cut off, submit it again with the same OUT to resume.
#SBATCH --job-name=twin-library
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=00:45:00
#SBATCH --propagate=NONE
set -euo pipefail

twin=${TWIN:-./twin}
study=${STUDY:-examples/library-choices.yaml}
transport=${TRANSPORT:-nccl}
out=${OUT:-out/library-$SLURM_JOB_ID}
# The library is found through LD_LIBRARY_PATH, and gets this job's NCCL_* variables beside each arm's own.

"$twin" run "$study" --transport "$transport" --dry-run "$@"
srun --cpu-bind=none "$twin" run "$study" --transport "$transport" --out "$out" "$@"
"$twin" validate "$study" --measured "$out/results.csv" --out "$out-validate" "$@"
"$twin" calibrate "$study" --measured "$out/results.csv" --save "$out-profile.yaml" --out "$out-calibrate" "$@"
