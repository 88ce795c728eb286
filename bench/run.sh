#!/bin/sh
# Runs the benchmark on Node 24 or newer, taking Node and Redis from conda-forge when they are missing.
set -eu
bench=$(cd "$(dirname "$0")" && pwd)
tools=${XDG_CACHE_HOME:-$HOME/.cache}/leasehold-bench

has_node() { node -e 'process.exit(parseInt(process.versions.node) >= 24 ? 0 : 1)' 2>/dev/null; }
has_tools() { has_node && command -v redis-server >/dev/null; }

has_tools || PATH=$tools/bin:$PATH
if ! has_tools && command -v micromamba >/dev/null; then
  echo "Installing Node and Redis in $tools" >&2
  micromamba create -y -q -p "$tools" -c conda-forge 'nodejs>=24' redis-server
  hash -r
fi
if ! has_node; then
  echo 'The benchmark needs Node 24 or newer. Install it, or micromamba, which will fetch it.' >&2
  exit 1
fi

[ "$bench/node_modules/.package-lock.json" -nt "$bench/package-lock.json" ] || npm ci --prefix "$bench"
exec node "$bench/src/main.ts" "$@"
