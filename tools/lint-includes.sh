#!/usr/bin/env bash
# Includes follow the layers of docs/internals.md, and no folders include each other. Tests may look anywhere.
set -euo pipefail

declare -A height=([core]=0 [pipeline]=1 [knowledge]=2 [handlers]=3 [pool]=3 [sidecar]=4 [tools]=4)
outcome=0

# "FILE HEADER" for each include of ours.
includes=$(git grep --untracked '^#include ".*/' -- '*.c' '*.h' '*.def' ':!*tests/*' | grep -v '\.pb-c\.h"' |
    sed -E 's|:#include "([^"]*)".*| \1|')

while read -r file header; do
    from=${file%%/*} to=${header%%/*}
    if [[ $from != "$to" && ${height[$to]:-9} -ge ${height[$from]} ]]; then
        echo "$file: $header is not in a lower layer"
        outcome=1
    fi
done <<<"$includes"

# The settings hold the handlers, so those two folders count as one.
sed -E 's|/[^/ ]* | |; s|/[^/]*$||; s|pipeline/settings|pipeline|g' <<<"$includes" | sort -u | tsort >/dev/null
exit $outcome
