#!/usr/bin/env bash
# Usage: setup.sh efa|ionic NICS FOLDER [LIBFABRIC]
# Lays out a host with that many software NICs in FOLDER, builds the library if it is stale, and prints the variables
# that a process needs, one a line: env $(setup.sh efa 4 /tmp/nic) ./twin run ...
# LIBFABRIC is a release that .ci/providers has installed (default 2.6.0), or `system`. ionic needs one of the former.
# FOLDER/settings takes the NAME=NUMBER words of softnic.h's Settings. Each queue pair adds a line to FOLDER/log as it
# is destroyed. FOLDER's path must be short enough for a socket's. Exit status 3 means that this host lacks something.
set -euo pipefail

family=$1
folder=$3
release=${4:-2.6.0}
providers=${TWIN_PROVIDERS:-${XDG_CACHE_HOME:-$HOME/.cache}/fabric-twin/providers}/libfabric-$release
sources=$(cd "$(dirname "$0")" && pwd)
library=${sources%/src/test/cpp/softnic}/target/softnic/libsoftnic.so
if [[ $(uname -m) != x86_64 ]]; then
  echo "The software NIC needs x86-64."
  exit 3
elif [[ $release != system && ! -f $providers/installed ]]; then
  echo "libfabric $release is not in ${providers%/*}. Run .ci/providers."
  exit 3
fi

sys=$folder/sys
mkdir -p "$folder/qp" "$sys"/{class/infiniband,"drivers/$family"} "${library%/*}"

if [[ ! -f $library || -n $(find "$sources" -type f -newer "$library" -print -quit) ]]; then
  # As one unit, so that the headers are read once.
  printf '#include "%s"\n' "$sources"/{preload,device_memory,uverbs,efa,ionic,wire}.cpp |
    "${CXX:-g++}" -std=c++17 -O1 -g1 -fPIC -shared -pthread -Wall -Wextra -Werror -x c++ - -o "$library.$$" -ldl
  mv "$library.$$" "$library"
fi

# put FILE TEXT
put() {
  [[ -d ${1%/*} ]] || mkdir -p "${1%/*}"
  echo "$2" >"$1"
}

if [[ $family == efa ]]; then
  id=v00001D0Fd0000EFA2 layer=Unspecified rate=200 gid=fe80:0000:0000:0000:0000:0000:0000:00
else
  id=v00001DD8d00001002 layer=Ethernet rate=400 gid=0000:0000:0000:0000:0000:ffff:c000:02
fi
put "$sys/class/infiniband_verbs/abi_version" 6
for ((nic = 0; nic < $2; nic++)); do
  printf -v number %02x $((nic + 1))
  pci=$sys/devices/pci0000:00/0000:$number:00.0
  device=$sys/class/infiniband/${family}_$nic
  put "$pci/modalias" "pci:${id}sv00000000sd00000000bc02sc00i00"
  ln -sfn "$sys/drivers/$family" "$pci/driver"
  put "$device/node_type" '1: CA'
  put "$device/fw_ver" software
  ln -sfn "$pci" "$device/device"
  put "$device/ports/1/state" '4: ACTIVE'
  put "$device/ports/1/link_layer" "$layer"
  put "$device/ports/1/rate" "$rate Gb/sec"
  put "$device/ports/1/gids/0" "$gid$number"
  put "$device/ports/1/gid_attrs/types/0" 'RoCE v2'
  put "$sys/class/infiniband_verbs/uverbs$nic/ibdev" "${family}_$nic"
  put "$sys/class/infiniband_verbs/uverbs$nic/abi_version" 1
  # The numbers of /dev/null, which is opened in the device's place.
  put "$sys/class/infiniband_verbs/uverbs$nic/dev" 1:3
done

# A copy, since LD_PRELOAD cannot hold a space.
cp --remove-destination "$library" "$folder"
printf '%s\n' "LD_PRELOAD=$folder/libsoftnic.so" "SOFTNIC_DIR=$folder" "SYSFS_PATH=$sys"
[[ $release == system ]] || echo "LD_LIBRARY_PATH=$providers/lib"
