#!/usr/bin/env bash
# Prints a C file that holds the named files, for core/embedded.h.
set -euo pipefail

echo '#include "core/embedded.h"'
echo 'const struct embedded_file embedded_files[] = {'
for path in "$@"; do
    echo "{\"$path\", (const char *)(const unsigned char[]){"
    od -An -v -tu1 "$path" | sed -E 's/([0-9]+)/\1,/g'
    echo '0}},'
done
echo '{0, 0}};'
