#!/usr/bin/env bash
# Deletes handlers/bounty/ from a copy of the sources, and builds and tests the rest. Tests that need it count as skipped.
# Without the argument --all, only the two lanes that meet most of the handlers are run.
set -euo pipefail

copy=$(mktemp -d)
trap 'rm -rf "$copy"' EXIT
git ls-files -z --cached --others --exclude-standard -- . ':!handlers/bounty' | tar --null -T - -c | tar -x -C "$copy"
cd "$copy"

export BUILD=build
make -j"$(nproc)" CFLAGS=-O0 test-programs
if [[ ${1:-} == --all ]]; then tests/run.sh; else LANES="talking rest" ONE_LUA=1 WORLD_DATA='' tests/run.sh; fi
