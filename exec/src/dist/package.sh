#!/usr/bin/env bash
# Makes the two archives in exec/target. Usage: package.sh VERSION JDK_HOME
set -euo pipefail

root=$(cd "$(dirname "$0")/../../.." && pwd)
name=fabric-twin-$1
jdk=$2
target=$root/exec/target
tree=$target/dist/$name

lay_out() {
  rm -rf "$target/dist" "$target/$name"*.tar.gz
  mkdir -p "$tree/lib/native" "$tree/share"
  cp -R "$root/twin" "$root/README.md" "$root/docs" "$root/examples" "$tree"
  cp "$target"/lib/*.jar "$tree/lib"
  cp -R "$root/native/src/main/cpp" "$tree/lib/native/src"
  cp -R "$root/model/src/main/resources/io/fabrictwin/model/profiles" "$tree/share/profiles"
  if [[ -d $root/native/target/native ]]; then
    find "$root/native/target/native" -maxdepth 1 -name 'libtwin-*.so' -exec cp {} "$tree/lib/native" \;
  fi
  "$jdk/bin/java" -cp "$tree/lib/*" io.fabrictwin.exec.Twin completion >"$tree/share/twin-completion.bash"
}

# A distribution's JDK takes its font and image libraries from the system, and a cluster may have none of them.
carry_system_libraries() {
  local lib=$tree/runtime/lib file package
  ldd "$lib"/lib{fontmanager,lcms,javajpeg,zip,jli}.so |
    awk '$3 ~ /^\/(usr\/)?lib/ && $1 !~ /^lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+)\.so/ { print $3 }' | sort -u |
    while read -r file; do
      [[ $file == "$tree"/* ]] && continue
      cp -L "$file" "$lib"
      if package=$(dpkg -S "*/${file##*/}" 2>/dev/null); then
        package=${package%%:*}
        install -D -m 644 "/usr/share/doc/$package/copyright" "$tree/runtime/legal/$package/copyright" 2>/dev/null || true
      fi
    done
}

add_runtime() {
  local modules=java.desktop,java.logging,jdk.management,java.naming,java.sql,java.rmi,jdk.unsupported
  "$jdk/bin/jlink" --add-modules "$modules" --no-man-pages --strip-java-debug-attributes \
    --output "$tree/runtime" || return
  "$tree/runtime/bin/java" -Xshare:dump >/dev/null
  # Java reads this only on a host with no fontconfig or no fonts, where it would otherwise refuse the charts' own font.
  printf 'version=1\nsequence.allfonts=default\n' >"$tree/runtime/lib/fontconfig.properties"
  carry_system_libraries
}

archive() {
  tar -C "$target/dist" --owner=0 --group=0 -cf - "$name" | gzip -3 >"$target/$1.tar.gz"
  echo "Wrote exec/target/$1.tar.gz"
}

lay_out
archive "$name"
if [[ $(uname) == Linux ]] && add_runtime; then
  archive "$name-linux-$(uname -m)"
else
  echo "No archive with its own runtime: that needs Linux, and a JDK with jlink and jmods." >&2
fi
rm -rf "$target/dist"
