#!/usr/bin/env bash
# Checks the alert rules and runs their tests with promtool.
set -euo pipefail
cd "$(dirname "$0")"

cache=$PWD/../node_modules/.cache/promtool
PATH=$PATH:$cache/usr/bin
if ! command -v promtool >/dev/null; then
  command -v apt-get >/dev/null || { echo 'Put promtool, from Prometheus, on the PATH.' >&2; exit 1; }
  # Unpacked and not installed: before Debian 13 it comes with a server that would start at once.
  mkdir -p "$cache"
  package=$(apt-cache show promtool 2>/dev/null | grep -q . && echo promtool || echo prometheus)
  (cd "$cache" && apt-get download -qq "$package" && dpkg --extract ./*.deb . && rm ./*.deb) ||
    { echo 'Could not fetch promtool. Run apt-get update, or put promtool on the PATH.' >&2; exit 1; }
fi

promtool check rules alerts.yml
promtool test rules alerts.test.yml
