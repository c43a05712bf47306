#!/usr/bin/env bash
# Usage: build.sh cuda|hip OUTPUT [SOURCE]
# Builds a GPU back end, or the program in SOURCE. Exit status 3 means that the compiler is missing.
# TWIN_GPU_ARCHS overrides the targets, as in "sm_90 sm_100" or "gfx950". TWIN_STRICT makes warnings errors.
set -euo pipefail

vendor=$1
here=$(cd "$(dirname "$0")" && pwd)
flags=(-std=c++17 -O3 -I"$here/.." -I"$here/$vendor" -o "$2" "${3:-$here/back_end.cu}")
if [[ $# -lt 3 ]]; then flags+=(-shared); fi

# compiler NAME FOLDER ADVICE
compiler() {
  program=$(PATH=$PATH:$2/bin command -v "$1") && return
  echo "$1 is missing. Install it: $3"
  exit 3
}

case $vendor in
  cuda)
    compiler nvcc "${CUDA_HOME:-/usr/local/cuda}" "the CUDA toolkit (sudo apt install nvidia-cuda-toolkit), or set CUDA_HOME"
    # The PTX of the last target serves newer GPUs.
    for arch in ${TWIN_GPU_ARCHS:-sm_80 sm_90}; do flags+=(-gencode "arch=compute_${arch#sm_},code=$arch"); done
    "$program" "${flags[@]}" -gencode "arch=compute_${arch#sm_},code=compute_${arch#sm_}" ${TWIN_STRICT:+-Werror all-warnings} \
      -Xcompiler "-fPIC,-fvisibility=hidden,-pthread,-Wall,-Wextra${TWIN_STRICT:+,-Werror}" -ldl
    ;;
  hip)
    compiler hipcc "${ROCM_PATH:-/opt/rocm}" "ROCm (sudo apt install hipcc), or set ROCM_PATH"
    # Without this hipcc hands over to nvcc wherever it finds one.
    export HIP_PLATFORM=amd
    archs=${TWIN_GPU_ARCHS:-}
    if [[ -z $archs ]]; then
      archs=gfx90a
      for arch in gfx942 gfx950; do
        if "$program" --offload-arch=$arch -x hip -fsyntax-only /dev/null &>/dev/null; then archs+=" $arch"; fi
      done
    fi
    for arch in $archs; do flags+=("--offload-arch=$arch"); done
    # A newer clang warns of an unroll hint that it did not take.
    "$program" "${flags[@]}" -fPIC -fvisibility=hidden -pthread -Wall -Wextra ${TWIN_STRICT:+-Werror} -Wno-pass-failed \
      -Wno-unused-command-line-argument
    ;;
esac
