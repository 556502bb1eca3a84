#!/usr/bin/env bash
# Prints a C file that holds the named files, for core/embedded.h.
set -euo pipefail

echo '#include "core/embedded.h"'
for ((i = 1; i <= $#; i++)); do
    printf '__asm__(".pushsection .rodata\\nembedded_%d: .incbin \\"%s\\"\\n.byte 0\\n.popsection");\n' "$i" "${!i}"
    echo "extern const char embedded_${i}[] __attribute__((visibility(\"hidden\")));"
done
echo 'const struct embedded_file embedded_files[] = {'
for ((i = 1; i <= $#; i++)); do
    echo "{\"${!i}\", embedded_$i},"
done
echo '{0, 0}};'
