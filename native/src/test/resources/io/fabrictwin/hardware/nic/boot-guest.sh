#!/usr/bin/env bash
# Usage: boot-guest.sh KERNEL_VERSION FOLDER ADDRESS PORT
# Boots a guest and runs FOLDER/guest.sh in it. The guest sees this host's files read-only. All that its network reaches
# is ADDRESS, which leads to PORT on this host's loopback. It has three Soft-RoCE devices: rxe0, rxe1, and one that
# passes for a Pollara.
set -euo pipefail
PATH=$PATH:/usr/sbin
version=$1
folder=$2
tree=$folder/initramfs
mkdir -p "$tree"/{bin,host,modules}
cp "$(command -v busybox)" "$tree/bin"

modules=$(modprobe -S "$version" -a --show-depends virtio_pci virtio_net 9pnet_virtio 9p crc32_generic dummy ib_uverbs rdma_rxe |
  awk '$1 == "insmod" && !seen[$2]++ { print $2 }')
{
  echo '#!/bin/busybox sh'
  echo '/bin/busybox --install -s /bin'
  for module in $modules; do
    cp "$module" "$tree/modules"
    echo "insmod /modules/${module##*/}"
  done
  cat <<INIT
mount -t 9p -o trans=virtio,version=9p2000.L,msize=512000,ro,cache=loose host /host
mount -t proc proc /host/proc
mount -t sysfs sysfs /host/sys
mount -t devtmpfs devtmpfs /host/dev
hostname guest
ulimit -l unlimited
chroot /host /bin/sh -c '
  export PATH=/usr/sbin:/usr/bin:/sbin:/bin
  ip link set lo up
  ip address add 10.0.2.15/24 dev eth0
  ip link set eth0 up
  n=0
  for device in rxe0 rxe1 ionic_0; do
    n=\$((n + 1))
    ip link add d\$n mtu 9000 type dummy
    ip address add 192.0.2.\$n/32 dev d\$n
    ip link set d\$n up
    rdma link add \$device type rxe netdev d\$n
  done
  sh "$folder/guest.sh"'
poweroff -f
INIT
} >"$tree/init"
chmod +x "$tree/init"
(cd "$tree" && find . | cpio --quiet -o -H newc) >"$folder/initramfs.cpio"

exec qemu-system-x86_64 -accel tcg,thread=multi -cpu max -smp 2 -m 1536 -nographic -no-reboot -monitor none \
  -kernel "/boot/vmlinuz-$version" -initrd "$folder/initramfs.cpio" -append 'console=ttyS0 quiet panic=-1 mitigations=off' \
  -virtfs local,path=/,mount_tag=host,security_model=none,readonly=on,multidevs=remap \
  -nic "user,model=virtio-net-pci,restrict=on,guestfwd=tcp:$3-cmd:busybox nc 127.0.0.1 $4"
