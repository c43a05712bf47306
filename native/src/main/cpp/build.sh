#!/usr/bin/env bash
# Usage: build.sh facade|libfabric|verbs|cuda|hip FOLDER
# Builds FOLDER/libtwin-NAME.so if it is stale or TWIN_REBUILD is set. It needs no network.
# Exit status 3 means that this host lacks something, and standard output says what to install.
# CXX, CXXFLAGS and LDFLAGS are honoured. LIBFABRIC_HOME and RDMA_CORE_HOME name a site's own installations.
# TWIN_STRICT makes warnings errors.
# The facade also needs TWIN_JAVA_HOME and TWIN_CLASSPATH, with which JavaCPP writes its JNI glue.
set -euo pipefail
shopt -s nullglob

name=$1
mkdir -p "$2"
out=$(cd "$2" && pwd)
library=$out/libtwin-$name.so
objects=$out/objects
cd "$(dirname "$0")"

cxx=${CXX:-g++}
read -ra flags <<<"-std=c++17 -O2 -ftree-vectorize -fPIC -fvisibility=hidden -pthread -I. ${CXXFLAGS:-}"
read -ra links <<<"-ldl ${LDFLAGS:-}"
# A warning from a site's newer compiler or headers must not stop a user's build.
strict=(-Wall -Wextra ${TWIN_STRICT:+-Werror})

# lacks WHAT DEBIAN_PACKAGE FEDORA_PACKAGE
lacks() {
  local install="apt install $2"
  if ! command -v apt >/dev/null && command -v dnf >/dev/null; then install="dnf install $3"; fi
  echo "$1 is missing. Install it: sudo $install"
  exit 3
}

# is_current FILE INPUT...
is_current() {
  [[ -z ${TWIN_REBUILD:-} && -f $1 && -z $(find "${@:2}" build.sh -type f -newer "$1" -print -quit) ]]
}

need_compiler() {
  command -v "$cxx" >/dev/null || lacks "The C++ compiler $cxx" "g++ $1" "gcc-c++ $2"
}

# need_library HEADER LIBRARY HOME DEBIAN_PACKAGE FEDORA_PACKAGE
need_library() {
  need_compiler "$4" "$5"
  if [[ -n $3 ]]; then
    flags+=(-isystem "$3/include")
    for folder in "$3/lib64" "$3/lib"; do
      if [[ -d $folder ]]; then links+=("-L$folder" "-Wl,-rpath,$folder"); fi
    done
  fi
  links+=("-l$2")
  "$cxx" "${flags[@]}" -E -x c++ - <<<"#include <$1>" >/dev/null 2>&1 || lacks "The header $1" "$4" "$5"
}

# Compiles the stale sources side by side, then links them all.
link_sources() {
  local built=() compilers=() source object
  for source in "$@"; do
    object=$objects/${source%.cpp}.o
    built+=("$object")
    is_current "$object" "$source" bridge program nic/*.h "${source%/*}"/*.h && continue
    mkdir -p "${object%/*}"
    { "$cxx" "${flags[@]}" "${strict[@]}" -c "$source" -o "$object.new" && mv "$object.new" "$object"; } &
    compilers+=($!)
  done
  for compiler in ${compilers[@]+"${compilers[@]}"}; do wait "$compiler"; done
  "$cxx" "${flags[@]}" -shared "${built[@]}" -o "$library.new" "${links[@]}"
}

case $name in
  facade)
    is_current "$library" bridge/facade.h bridge/entry.h bridge/signal_keeper.h && exit
    need_compiler libfabric-dev libfabric-devel
    [[ -f $TWIN_JAVA_HOME/include/jni.h ]] || lacks "The JDK's jni.h" default-jdk-headless java-17-openjdk-devel
    "$TWIN_JAVA_HOME/bin/java" -cp "$TWIN_CLASSPATH" org.bytedeco.javacpp.tools.Builder -nocompile \
      -d "$objects/facade" io.fabrictwin.hardware.bridge.Facade >/dev/null
    # Generated code is not held to our warnings. It is never on a timed path, so it is built for a short wait.
    "$cxx" "${flags[@]}" -O0 -w -I"$TWIN_JAVA_HOME/include" -I"$TWIN_JAVA_HOME/include/linux" -shared \
      "$objects"/facade/*.cpp -o "$library.new" "${links[@]}"
    ;;
  libfabric)
    is_current "$library" bridge program nic libfabric && exit
    if [[ -z ${LIBFABRIC_HOME:-} && -d /opt/amazon/efa/include ]]; then LIBFABRIC_HOME=/opt/amazon/efa; fi
    need_library rdma/fabric.h fabric "${LIBFABRIC_HOME:-}" libfabric-dev libfabric-devel
    link_sources nic/*.cpp libfabric/*.cpp
    ;;
  verbs)
    is_current "$library" bridge program nic verbs && exit
    need_library infiniband/verbs.h ibverbs "${RDMA_CORE_HOME:-}" "libibverbs-dev ibverbs-providers" rdma-core-devel
    link_sources nic/*.cpp verbs/*.cpp
    ;;
  cuda | hip)
    is_current "$library" bridge program gpu && exit
    bash gpu/build.sh "$name" "$library.new"
    ;;
esac
# A running rank keeps the file that it has mapped.
mv "$library.new" "$library"
