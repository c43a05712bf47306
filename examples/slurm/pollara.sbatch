#!/bin/bash
# Case 1 on two MI355X nodes with Pollara NICs: preflight, run, validate.
# Submit it from the twin's folder, on a shared file system: sbatch --partition=YOURS examples/slurm/pollara.sbatch
# Further arguments go to `run` and `validate`. If the job is cut off, submit it again with the same OUT to resume.
#SBATCH --job-name=twin-pollara
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=8
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=00:20:00
# A login node's small limit on locked memory must not follow the job.
#SBATCH --propagate=NONE
set -euo pipefail

twin=${TWIN:-./twin}
study=${STUDY:-examples/gin-udma.yaml}
transport=${TRANSPORT:-verbs}
out=${OUT:-out/pollara-$SLURM_JOB_ID}
# Set NCCL_IB_TC, and NCCL_IB_HCA or NCCL_IB_GID_INDEX if need be, as for RCCL on this fabric.

# Each rank picks its own GPU, NIC and cores, so it must see them all.
ranks=(srun --cpu-bind=none)

"$twin" run "$study" --transport "$transport" --dry-run "$@"
"${ranks[@]}" "$twin" doctor --transport "$transport" --out "$out"
# Status 1 is a finding, which is still worth comparing.
"${ranks[@]}" "$twin" run "$study" --transport "$transport" --out "$out" "$@" || (($? == 1))
"$twin" validate "$study" --measured "$out/results.csv" --out "$out-validate" "$@"
