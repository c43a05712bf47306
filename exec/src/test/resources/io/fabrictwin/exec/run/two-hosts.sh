#!/usr/bin/env bash
# Usage: unshare --map-root-user --net --uts two-hosts.sh COMMAND...
# Runs COMMAND as ranks 0 and 1 on hosts a and b: two network namespaces of its own, joined by a veth pair and by
# nothing else. In the current folder, HOST.pid names each rank's process, and HOST.log and HOST.status have its ending.
# If there is a file b.env, rank 1 reads it first.
set -euo pipefail
PATH=$PATH:/usr/sbin

# rank HOST INDEX COMMAND...
rank() {
  hostname "$1"
  ip link set lo up
  ip address add "192.0.2.$(($2 + 1))/24" dev "of-$1"
  ip link set "of-$1" up
  if [[ -f $1.env ]]; then source "$1.env"; fi
  PMI_RANK=$2 PMI_SIZE=2 "${@:3}" >"$1.log" 2>&1 &
  echo $! >"$1.pid"
  local status=0
  wait $! || status=$?
  echo $status >"$1.status"
}
export -f rank

ip link add of-a type veth peer name of-b
mkfifo made moved
unshare --net --uts bash -c 'echo >made && read <moved && rank b 1 "$@"' bash "$@" &
read -r <made
ip link set dev of-b netns $!
echo >moved
rank a 0 "$@"
wait
