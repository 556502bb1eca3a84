#!/usr/bin/env bash
# Formatters and linters, on everything. The arguments are the compiler's flags; `make lint` gives them.
set -euo pipefail

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

echo "lint: clang-format"
files '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror

echo "lint: luacheck"
files '*.lua' | xargs -0 luacheck --quiet

echo "lint: shellcheck"
files '*.sh' .ci/run | xargs -0 shellcheck --external-sources

echo "lint: systemd units"
units=$(mktemp -d)
trap 'rm -rf "$units"' EXIT
for unit in systemd/*; do
    # The program is not installed here, and verify insists that it exists.
    sed 's|^ExecStart=/usr/local/bin/hearsay|ExecStart=/bin/true|' "$unit" >"$units/${unit##*/}"
done
systemd-analyze verify --recursive-errors=no --man=no "$units"/*
for service in "$units"/*.service; do
    systemd-analyze security --offline=true --threshold=20 "$service" | tail -n 1
done

echo "lint: clang-tidy"
files '*.c' ':!tests/sidecar' | xargs -0 -P "$(nproc)" -I{} clang-tidy --quiet {} -- "$@" 2>&1 |
    { grep -v 'warnings\? generated\.$' || true; }
