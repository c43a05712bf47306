#!/bin/bash
# Case 2 on two p5en nodes with EFA: preflight, run, validate. GPU blocks write the WQEs and ring.
# Submit it from the twin's folder, on a shared file system: sbatch --partition=YOURS examples/slurm/efa.sbatch
# Further arguments go to `run` and `validate`. If the job is cut off, submit it again with the same OUT to resume.
#SBATCH --job-name=twin-efa
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=8
#SBATCH --exclusive
#SBATCH --mem=0
#SBATCH --time=00:20:00
#SBATCH --propagate=NONE
set -euo pipefail

twin=${TWIN:-./twin}
study=${STUDY:-examples/efa-doorbell.yaml}
transport=${TRANSPORT:-efa}
out=${OUT:-out/efa-$SLURM_JOB_ID}
ranks=(srun --cpu-bind=none)

# AWS's libfabric has efa-direct and GPU memory, which a distribution's may lack.
if [[ -d /opt/amazon/efa ]]; then LIBFABRIC_HOME=/opt/amazon/efa "$twin" build-native libfabric; fi
"$twin" run "$study" --transport "$transport" --timeout 5s --dry-run "$@"
"${ranks[@]}" "$twin" doctor --transport "$transport" --out "$out"
# Half of this study's points are meant to hang, so status 1 is expected.
"${ranks[@]}" "$twin" run "$study" --transport "$transport" --timeout 5s --out "$out" "$@" || (($? == 1))
"$twin" validate "$study" --measured "$out/results.csv" --out "$out-validate" "$@"
