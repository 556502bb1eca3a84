#!/usr/bin/env bash
# Formatters and linters, on everything. The arguments are the compiler's flags; `make lint` gives them.
set -euo pipefail

files() { git ls-files -z --cached --others --exclude-standard -- "$@"; }

echo "lint: clang-format"
files '*.c' '*.h' | xargs -0 clang-format --dry-run --Werror

echo "lint: includes run one way between folders"
tools/lint-includes.sh

echo "lint: each handler keeps to its folder"
tools/lint-handlers.sh

echo "lint: luacheck"
files '*.lua' '*.ext' | xargs -0 luacheck --quiet

echo "lint: flake8"
files '*.py' | xargs -0 /usr/bin/python3 -m flake8 --max-line-length 120

echo "lint: mypy"
/usr/bin/python3 -m mypy --strict --allow-untyped-calls --ignore-missing-imports --cache-dir=/dev/null --no-error-summary \
    tests/real

echo "lint: eslint"
# A Node that is not Debian's own does not look where Debian puts eslint's modules.
files '*.js' | NODE_PATH=/usr/share/nodejs xargs -0 /usr/bin/eslint --format unix --max-warnings 0

echo "lint: shellcheck"
files '*.sh' '*.bash.in' .ci/run 'debian/p*' debian/restart-if-safe | xargs -0 shellcheck --external-sources

echo "lint: systemd units"
units=$(mktemp -d)
trap 'rm -rf "$units"' EXIT
# The program is not installed here, and systemd insists that it exists.
systemd/generate.sh "$units" /bin/true
systemd/check.sh "$units"
tests/units.sh

echo "lint: the container's files"
tests/container.sh

echo "lint: clang-tidy"
files '*.c' ':!*tests/*' | xargs -0 -P "$(nproc)" -I{} clang-tidy --quiet {} -- "$@" 2>&1 |
    { grep -v 'warnings\? generated\.$' || true; }
