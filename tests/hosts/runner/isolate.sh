#!/usr/bin/env bash
# Runs as PID 1 of fresh network, mount and PID namespaces. Everything that the tests need is
# gathered under a new /home, so the checkout and Node may themselves lie under /home or /tmp.
set -euo pipefail
ip link set lo up

mkdir "$STAGE"/{baton,hosts,node,bin,users,tmp}
chmod 1777 "$STAGE/tmp"
mount --bind "$CHECKOUT" "$STAGE/baton"
mount --bind "$HOSTS" "$STAGE/hosts"
mount --rbind "$NODE_PREFIX" "$STAGE/node"
mount --rbind "$STAGE" /home
mount --bind /home/tmp /tmp
cd /home/baton/tests/hosts

# Hide the machine's own agents, settings and sockets. A login shell would find the programs.
for program in {/usr/local,/usr,/home/node}/{bin,sbin}/{claude,codex} /{bin,sbin}/{claude,codex}; do
  if [ -f "$program" ]; then mount --bind /dev/null "$program"; fi
done
for directory in "$REAL_HOME" /root /run /etc/claude-code /etc/codex; do
  case $directory in / | /home | /home/* | /tmp | /tmp/*) continue ;; esac
  if [ -d "$directory" ]; then mount -t tmpfs tmpfs "$directory"; fi
done

ln -s /home/node/bin/{node,npm,npx} /home/bin/
ln -s /home/hosts/claude/node_modules/.bin/claude /home/hosts/codex/node_modules/.bin/codex /home/bin/

# No `exec`: bash stays PID 1 and reaps orphans.
env -i PATH=/home/bin:/usr/bin:/bin HOME=/home/users TMPDIR=/home/users LANG=C.UTF-8 NO_COLOR=1 BATON_ISOLATED=1 \
  node ../../node_modules/vitest/vitest.mjs run "$@"
exit
