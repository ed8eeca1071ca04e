#!/usr/bin/env bash
# Runs as PID 1 of fresh network, mount and PID namespaces. Everything that the tests need is
# gathered under a new /home, so the checkout and Node may themselves lie under /home or /tmp.
set -euo pipefail
ip link set lo up

mkdir -p "$STAGE"/{bin,users,tmp}
chmod 1777 "$STAGE/tmp"
# In memory, because the hosts sync their databases to disk many times at each start.
mount -t tmpfs tmpfs "$STAGE/users"
while read -r name source; do
  mkdir -p "$STAGE/$name"
  mount --rbind "$source" "$STAGE/$name"
done <<<"$MOUNTS"
mount --rbind "$STAGE" /home
mount --bind /home/tmp /tmp
cd /home/baton/tests/hosts

# Hide the machine's own agents, settings and sockets. A login shell would find the programs.
while read -r name; do
  for program in {/usr/local,/usr,/snap,/home/node,}/{bin,sbin}/"$name"; do
    if [ -f "$program" ]; then mount --bind /dev/null "$program"; fi
  done
done <<<"$HIDDEN_PROGRAMS"
while read -r directory; do
  case $directory in / | /home | /home/* | /tmp | /tmp/*) continue ;; esac
  if [ -d "$directory" ]; then mount -t tmpfs tmpfs "$directory"; fi
done <<<"$HIDDEN_FOLDERS"

ln -s /home/node/bin/{node,npm,npx} /home/bin/

# No `exec`: bash stays PID 1 and reaps orphans.
env -i PATH=/home/bin:/usr/bin:/bin HOME=/home/users TMPDIR=/home/users LANG=C.UTF-8 NO_COLOR=1 BATON_ISOLATED=1 \
  node ../../node_modules/vitest/vitest.mjs run --no-cache "$@"
exit
