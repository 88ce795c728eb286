#!/usr/bin/env bash
# Generates clients from openapi/openapi.json:  generate.sh [python] [go] [java] [typescript]
# Each generator is fetched by its language's own package manager, at the version pinned beside its output.
set -euo pipefail
cd "$(dirname "$0")"

need() {
  command -v "$1" >/dev/null || { echo "The $language client needs $2, and there is no $1 on PATH." >&2; exit 1; }
}

generate_python() {
  need python3 'Python 3.11 or newer'
  python3 -c 'import sys; sys.exit(0 if sys.version_info >= (3, 11) else "Python 3.11 or newer is needed.")'
  [ -x .venv/bin/pip ] || python3 -m venv .venv
  .venv/bin/python -c 'import sys, tomllib
project = tomllib.load(sys.stdin.buffer)
print(*project["dependency-groups"]["dev"])' <python/pyproject.toml |
    xargs .venv/bin/pip install --quiet --disable-pip-version-check
  PATH="$PWD/.venv/bin:$PATH" python python/generate.py >/dev/null
  echo 'python: sdks/python/src/leasehold/client'
}

generate_go() {
  need go 'Go 1.26 or newer'
  go -C go generate ./...
  echo 'go: sdks/go/api'
}

generate_java() {
  need mvn 'Maven and JDK 17 or newer'
  # The generator logs every file, and a banner.
  local log
  log=$(mvn --batch-mode --quiet --file java/pom.xml compile 2>&1) || { echo "$log" >&2; exit 1; }
  echo 'java: sdks/java/target/generated-sources/openapi'
}

generate_typescript() {
  npm ls >/dev/null 2>&1 || npm ci --include=dev --no-audit --no-fund --loglevel=error >/dev/null
  node_modules/.bin/openapi-typescript ../openapi/openapi.json --output typescript/schema.d.ts >/dev/null
  echo 'typescript: sdks/typescript/schema.d.ts'
}

[ $# -gt 0 ] || set -- python go java typescript
for language; do
  declare -F "generate_$language" >/dev/null ||
    { echo "There is no generator for '$language'. Choose from python, go, java and typescript." >&2; exit 2; }
done
for language; do "generate_$language"; done
