#!/usr/bin/env bash
# Usage: build.sh BUILT FOLDER
# Makes FOLDER a set of native libraries whose "cuda" is the emulated GPU, and whose others are those in BUILT.
# With TWIN_NATIVE_DIR=FOLDER and TWIN_GPU=cuda, `twin run` then runs kernels on a host that has no GPU.
# With LD_LIBRARY_PATH=FOLDER too, --transport nccl finds the stand-in library of nccl.cpp.
set -euo pipefail
here=$(cd "$(dirname "$0")" && pwd)
sources=$here/../../../../main/cpp
mkdir -p "$2"
for name in facade libfabric verbs; do ln -sf "$(realpath -m "$1/libtwin-$name.so")" "$2"; done

# compile SOURCE LIBRARY
compile() {
  [[ -f $2 && -z $(find "$here" "$sources"/{bridge,program,gpu} -type f -newer "$2" -print -quit) ]] && return
  g++ -std=c++17 -O1 -fPIC -shared -pthread -fno-strict-aliasing -Wall -Wextra -Werror -Wno-unknown-pragmas \
    -I"$sources" -I"$here" -x c++ "$1" -o "$2.$$" -ldl
  mv "$2.$$" "$2"
}

compile "$sources/gpu/back_end.cu" "$2/libtwin-cuda.so"
compile "$here/nccl.cpp" "$2/libnccl.so.2"
